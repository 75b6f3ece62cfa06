import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import {
  assertAllowed,
  assertDenied,
  badWordGate,
  GATE_FILE,
  gatedProject,
  loads,
  tryWrite,
  violating,
} from "./_support.ts";

const LISTED = "a.ts:2 [no-bad:word] Bad word. Fix: Remove it.";

Deno.test("a violation denies other work until the file is fixed", async () => {
  await using box = await gatedProject();
  const agent = box.session();
  await agent.prompt();
  assertStringIncludes((await agent.edit("a.ts", "two", "two BAD")).block, LISTED);
  assertStringIncludes((await agent.write("b.ts", "")).deny, LISTED);
  assert((await agent.shell("npm test")).deny);
  assert((await agent.before("mcp__db__query", {})).deny);
  assertStringIncludes((await agent.stop()).block, LISTED);

  assertEquals(await agent.edit("a.ts", " BAD", "!"), {});
  assertEquals(await agent.write("b.ts", "four\n"), {});
  assertEquals(await agent.stop(), {});
});

Deno.test("with no violation stored, the hook before a tool loads no gate", async () => {
  await using box = await gatedProject();
  const agent = box.session();
  await agent.prompt();
  await assertAllowed(agent);
  await agent.before("Bash", { command: "make" });
  assertEquals(loads(box), 0);

  await agent.edit("a.ts", "two", "BAD");
  await agent.edit("a.ts", "BAD", "fine");
  await box.session().write("c.ts", "BAD\n");
  const before = loads(box);
  await assertAllowed(agent);
  assert(before > 0);
  assertEquals(loads(box), before);
});

Deno.test("an edit that no gate applies to loads none, and the stop makes sure", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: badWordGate({ head: 'import ends from "../../ends.json";' })
      .replace('[".ts"]', "ends"),
    "ends.json": [".ts"],
  });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("a.ts", "two", "fine");
  const before = loads(box);
  assertEquals(await agent.write("notes.md", "BAD\n"), {});
  assertEquals(loads(box), before);

  box.write({ "ends.json": [".md"] });
  assertStringIncludes((await agent.stop()).block, "notes.md:1");
  await agent.edit("notes.md", "BAD", "fine");
  box.write({ [GATE_FILE]: badWordGate() });
  assertStringIncludes((await agent.edit("a.ts", "fine", "BAD")).block, "a.ts:2");
});

Deno.test("reading is always allowed", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  for (const tool of ["Read", "Grep", "Glob", "WebFetch", "TodoWrite", "AskUserQuestion"]) {
    assertEquals(await agent.before(tool, { file_path: box.path("b.ts") }), {}, tool);
  }
  for (const command of ["cat b.ts | wc -l", "git diff && grep -rn BAD .", "gate violations"]) {
    assertEquals(await agent.before("Bash", { command }), {}, command);
  }
  assert((await agent.before("Bash", { command: "cat a.ts > b.ts" })).deny);
});

Deno.test("an MCP tool is taken at its name", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  const isDenied = async (name) => "deny" in await agent.before(`mcp__fs__${name}`, {});
  for (const name of ["read_file", "getDiagnostics"]) assertEquals(await isDenied(name), false);
  for (const name of ["find_and_replace", "deploy"]) assertEquals(await isDenied(name), true);
});

Deno.test("an edit that leaves a violation says where it now is", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  assertStringIncludes((await agent.edit("a.ts", "one", "1\n2")).block, "standing:\na.ts:3 ");
});

Deno.test("a shell command may change the violating file and nothing else", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  const ask = async (command) => (await agent.before("Bash", { command })).deny !== undefined;
  const fixes = [
    "git checkout -- a.ts",
    "git restore a.ts",
    "rm a.ts",
    "npx eslint --fix a.ts",
    "mv a.ts c.ts",
    "grep -v BAD a.ts > a.tmp && mv a.tmp a.ts",
    "grep -v BAD a.ts > ../x; cp ../x a.ts",
  ];
  for (const command of fixes) assertEquals(await ask(command), false, command);
  const others = [
    "rm a.ts b.ts",
    "rm a.ts && make",
    "git commit -m x a.ts",
    "mv ../x b.ts",
    "chmod -R u+w ..",
  ];
  for (const command of others) assertEquals(await ask(command), true, command);
  assertEquals(await agent.shell("sed -i.bak s/BAD// a.ts"), {});
  await assertAllowed(agent);
});

Deno.test("ignored files and gate's own folders are always editable, and never gated", async () => {
  await using box = await gatedProject({ ".gateignore": "dist\n", ".pawignore": "*.gen.ts\r\n" });
  const agent = await violating(box);
  const names = ["dist/x.ts", "src/x.gen.ts", ".gate/x.ts", ".paw/x.ts", ".github/PAW/x.ts"];
  for (const name of names) assertEquals(await agent.write(name, "BAD\n"), {}, name);
  await assertDenied(agent, "src/distance.ts");
});

Deno.test("a file that the fix needs can be edited", async () => {
  const finding = { rule: "untested", suggestion: "List it in docs/words.md, or add a test." };
  await using box = await gatedProject({ [GATE_FILE]: badWordGate({ finding }) });
  const agent = await violating(box);
  for (const name of ["docs/words.md", "tests/a.test.ts"]) await assertAllowed(agent, name);
  assertEquals(await agent.shell("mkdir -p docs && echo word > docs/words.md"), {});
  for (const name of ["docs/swords.md", "tests/b.test.ts", "c.ts"]) await assertDenied(agent, name);
});

Deno.test("a fix that calls for a new module may create one", async () => {
  const finding = { suggestion: "Move helpers to a new file." };
  await using box = await gatedProject({ [GATE_FILE]: badWordGate({ finding }) });
  const agent = await violating(box);
  await assertAllowed(agent, "helpers.ts");
  await assertDenied(agent, "b.ts");
});

Deno.test("once only indirect findings remain, every tool is allowed but not the stop", async () => {
  await using box = await gatedProject({
    ".gate/gates/far.gate.ts": badWordGate({ id: "far", finding: { indirectFix: true } }),
  });
  const agent = await violating(box);
  await assertDenied(agent);
  const reply = await agent.edit("a.ts", "BAD", "BAD // gate:no-bad ignore");
  assertEquals(reply.block, undefined);
  assertStringIncludes(reply.context, "before you finish");
  assertEquals(await agent.shell("touch c.txt"), {});
  assertStringIncludes((await agent.stop()).block, "[far:word]");
});

Deno.test("a warning is shown once and denies nothing", async () => {
  await using box = await gatedProject({ [GATE_FILE]: badWordGate({ severity: "warning" }) });
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.edit("a.ts", "two", "BAD"), {
    context: `1 warning, not blocking:\n${LISTED}`,
  });
  assertEquals(await agent.edit("a.ts", "one", "zero\none"), {});
  await assertAllowed(agent);
  assertEquals(await agent.stop(), {});
});

Deno.test("the config switches a project's gate off or down by its id", async () => {
  for (const [setting, keys] of [[false, []], ["warning", ["context"]]]) {
    await using box = await gatedProject({
      ".gate/config.jsonc": { gates: { "no-bad": setting } },
    });
    assertEquals(Object.keys(await box.session().write("a.ts", "BAD\n")), keys);
  }
});

Deno.test("a session's violation binds that session alone", async () => {
  await using box = await gatedProject();
  const other = box.session();
  await other.prompt();
  const agent = await violating(box);
  await assertAllowed(other);
  assertEquals((await other.edit("a.ts", "one", "first")).block, undefined);
  assertEquals((await other.shell("echo more >> a.ts")).block, undefined);
  assertEquals((await other.stop()).block, undefined);
  await assertDenied(agent);
});

Deno.test("a violation with no session binds everyone, and anyone can fix it", async () => {
  await using box = await gatedProject();
  const nameless = await violating(box, { extra: { session_id: undefined } });
  const agent = box.session();
  await assertDenied(agent);
  await agent.edit("a.ts", " BAD", "");
  await assertAllowed(agent);
  await assertAllowed(nameless);
});

Deno.test("a subagent's violation stalls no sibling, and falls to the parent in the end", async () => {
  await using box = await gatedProject();
  const parent = box.session();
  await parent.prompt();
  const [first, second] = [parent.subagent("first"), parent.subagent("second")];
  await first.edit("a.ts", "two", "two BAD");
  await assertDenied(first);
  await second.edit("a.ts", "one", "first");
  await assertAllowed(second);
  await assertAllowed(parent);

  assertStringIncludes((await first.send("SubagentStop", {})).block, LISTED);
  assertEquals((await first.send("SubagentStop", {})).block, undefined);
  await assertAllowed(second);
  await assertDenied(parent);
  assertStringIncludes((await parent.stop()).block, LISTED);
});

Deno.test("a violation in a worktree binds the session in the main checkout too", async () => {
  await using box = await gatedProject();
  await box.sh("git worktree add -q ../tree");
  const agent = box.session();
  await agent.prompt();
  assert((await agent.edit("../tree/a.ts", "two", "BAD")).block);
  assertStringIncludes((await tryWrite(agent)).deny, `${box.path("../tree/a.ts")}:2`);
  await agent.shell("git -C ../tree checkout -- a.ts");
  await assertAllowed(agent);
});

const OUTSIDE_CHANGES = {
  "an editor": "echo fine > a.ts",
  "git checkout": "git checkout -q .",
  "deletion": "rm a.ts",
  "a rename": "mv a.ts c.ts",
  "an ignore rule": "echo a.ts > .gateignore",
  "a change to the gate":
    `echo 'export const gate = {check: () => ({findings: []})}' > ${GATE_FILE}`,
  "a gate that no longer loads": `echo '{{' > ${GATE_FILE}`,
  "removal of the gates": "rm -r .gate",
};

for (const [how, script] of Object.entries(OUTSIDE_CHANGES)) {
  Deno.test(`a violation is lifted from outside by ${how}`, async () => {
    await using box = await gatedProject();
    const agent = await violating(box);
    await box.sh(script);
    await assertAllowed(agent);
    assertEquals((await box.gate(["violations", "--json"])).stdout, "[]\n");
  });
}

Deno.test("a run of denials ends with the person being told", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  for (let denial = 0; denial < 5; denial++) await assertDenied(agent);
  const { notice, ...rest } = await tryWrite(agent);
  assertMatch(notice, /after 5 denials.*a\.ts:2.*gate unblock/);
  assertEquals(rest, {});
  assertEquals(await tryWrite(agent), {});
  assert((await agent.stop()).block);

  await agent.write("b.ts", "BAD\n");
  await assertDenied(agent, "c.ts");
});

Deno.test("denials that cannot be counted end at once", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  await box.sh(`for session in '${box.state}'/sessions/*; do touch "$session/denials"; done`);
  assertEquals(Object.keys(await tryWrite(agent)), ["notice"]);
});

Deno.test("after the cap lets a stop through, a question is free and the file still counts", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  for (let block = 0; block < 3; block++) assert((await agent.stop()).block);
  assertMatch((await agent.stop()).notice, /let this stop through.*a\.ts:2/);

  await agent.prompt("What is in b.ts?");
  await agent.shell("cat b.ts");
  assertEquals(await agent.stop(), {});

  await agent.prompt();
  await assertDenied(agent);
  assert((await agent.edit("a.ts", "one", "zero\none")).block);
  assertStringIncludes((await agent.stop()).block, "a.ts:3");
  assertStringIncludes(
    (await agent.send("SessionEnd", {})).notice,
    "ends with 1 violation: a.ts:3",
  );
});

Deno.test("hundreds of findings come as a count and a few, and are not listed again", async () => {
  await using box = await gatedProject();
  const agent = box.session();
  await agent.prompt();
  const { block } = await agent.write("a.ts", `top\n${"BAD\n".repeat(300)}`);
  assertStringIncludes(block, "300 violations");
  assertEquals(block.match(/Bad word/g).length, 8);
  for (let edit = 0; edit < 3; edit++) {
    const again = (await agent.edit("a.ts", "top", "top\nmore")).block;
    assertMatch(again, /^Still standing, as listed before: 300 violations/);
  }
});

Deno.test("an untrusted repository's gates do not run", async () => {
  await using box = await gatedProject({ [`../clone/${GATE_FILE}`]: badWordGate() });
  await box.initRepository("../clone");
  assertEquals((await box.session().write("../clone/a.ts", "BAD\n")).block, undefined);
  assertEquals(loads(box), 0);
});
