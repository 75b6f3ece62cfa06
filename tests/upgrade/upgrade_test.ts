// Today's binary in the place of 0.1.0, on what that release really wrote: see record.ts.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { assertAllowed, assertDenied } from "../enforce/_support.ts";
import { play, subjects, SUMMARY } from "../sdd/_phases.ts";
import { callHook, succeed, USER_FILES } from "../support/clients/registered.ts";
import { runs } from "../support/projects.ts";
import { testWith } from "../support/tools.ts";
import { finish } from "../telemetry/_support.ts";
import { upgraded } from "./_recording.ts";

const json = async (box, ...args) => JSON.parse(await succeed(box, [...args, "--json"]));
const OLD_AGENTS = ["claude", "copilot", "codex", "gemini", "cursor"];

Deno.test("0.1.0's hooks call today's binary, are brought up to date, and come out whole", async () => {
  await using box = await upgraded("day");
  const push = { tool_name: "Bash", tool_input: { command: "git push origin HEAD:release/2" } };
  for (const agent of ["claude", "codex"]) {
    const payload = box.session().payload("PreToolUse", push);
    const reply = await callHook(box, USER_FILES[agent], "PreToolUse", payload);
    assertEquals(reply.hookSpecificOutput.permissionDecision, "deny");
  }
  assertStringIncludes((await box.gate(["doctor", "--agent", "claude"])).stdout, "gate install");

  const approved = box.read(USER_FILES.codex).match(/"command": .*/g);
  await succeed(box, ["install"]);
  assertEquals(box.read(USER_FILES.codex).match(/"command": .*/g), approved);
  assertEquals(box.read(USER_FILES.claude).match(/hook claude PreToolUse/g).length, 1);
  await succeed(box, ["doctor", "--agent", OLD_AGENTS.filter((id) => id !== "codex").join()]);

  await succeed(box, ["uninstall"]);
  assertEquals(box.read(USER_FILES.claude), '{\n\t"model": "opus"\n}\n');
  assertEquals(
    await box.sh("echo .[a-z]* .claude/*", { cwd: box.home }),
    ".claude .config .gitconfig .local .claude/settings.json",
  );
  await succeed(box, ["install", "--project", "--agent", "claude"], { cwd: "../trusted" });
  await succeed(box, ["uninstall", "--project"], { cwd: "../trusted" });
  assertEquals(await box.sh("ls -A ../trusted"), ".gate\n.git");
});

Deno.test("0.1.0's config holds, in both layers", async () => {
  await using box = await upgraded("day");
  await box.sh("git checkout -q . && git clean -qf");
  const agent = box.session();
  assertEquals(await agent.prompt(), {});
  await agent.write("notes.txt", "one\n\n\n\ntwo\n");
  assertEquals(box.read("notes.txt"), "one\n\ntwo\n");
  await agent.write("tables.sql", "SELECT 1;\n");
  await agent.write("more.js", "// TODO: more\nconsole.log(1);\n");
  const { block } = await agent.stop();
  for (const rule of ["TODO", "console.log"]) assertStringIncludes(block, rule);
  assertEquals(runs(box), ["schema", "test"]);
});

Deno.test("0.1.0's trust and force exit hold", async () => {
  await using box = await upgraded("day");
  assertStringIncludes(await succeed(box, ["trust", "--list"]), box.path("../trusted"));
  const visitor = box.session();
  await visitor.prompt();
  await visitor.write("../trusted/a.txt", "a\n");
  assertStringIncludes((await visitor.stop()).block, "trusted code ran");

  const agent = box.session({ cwd: "../forced" });
  for (const isForced of [true, false]) {
    await agent.prompt();
    await agent.write("a.txt", `${isForced}\n`);
    const { block, notice } = await agent.stop();
    if (isForced) assertStringIncludes(notice, "CI is down");
    assertEquals(!block, isForced);
  }
});

Deno.test("0.1.0's memories and context are recalled, and can be forgotten", async () => {
  await using box = await upgraded("day");
  const texts = async () => (await json(box, "memory", "list")).map(({ text }) => text).sort();
  assertEquals(await texts(), ["Indent with tabs.", "Remember that prices are in cents."]);
  const agent = box.session();
  assertStringIncludes((await agent.start()).context, "Invoices as PDF");
  assertStringIncludes((await agent.prompt("Round the price")).context, "prices are in cents");
  await succeed(box, ["memory", "forget", "cents"]);
  assertEquals(await texts(), ["Indent with tabs."]);
});

Deno.test("0.1.0's log and telemetry are read whole, and added to", async () => {
  await using box = await upgraded("day");
  const shown = await succeed(box, ["log", "--all", "--json"]);
  const messages = (entries) => entries.map(({ message }) => message).sort();
  assert(box.log().length > 10);
  assertEquals(
    messages(shown.trim().split("\n").map((line) => JSON.parse(line))),
    messages(box.log()),
  );
  assertMatch(await succeed(box, ["status"]), /blocked/i);

  // One subagent is in the database, and one waits in the queue.
  await finish(box.session(), "third", { input: 1000, output: 3 });
  const stats = await succeed(box, ["stats"]);
  assertMatch(stats, /opus +3 +5,000 +510 /);
  for (const row of [/Stops blocked +2/, /Fixed after a block +1/, /Commands denied +1/]) {
    assertMatch(stats, row);
  }
});

Deno.test("a turn that 0.1.0 began keeps the config of its prompt", async () => {
  await using box = await upgraded("day");
  const agent = box.session({ id: "blocked" });
  agent.blocked = true;
  box.write({ ".gate/config.jsonc": { gates: { verify: false } } });
  assertStringIncludes((await agent.stop()).block, "adds two numbers");
});

Deno.test("a turn that 0.1.0 began keeps its snapshot and its count of blocks", async () => {
  await using box = await upgraded("day");
  const agent = box.session({ id: "blocked" });
  agent.blocked = true;
  await agent.edit("add.js", "a - b", "a / b");
  assertMatch((await agent.stop()).block, /1 new, and 1 also seen without[^]*adds two numbers/);
  // That was the second block in a row, and the config allows two.
  const { block, notice } = await agent.stop();
  assertEquals(block, undefined);
  assertStringIncludes(notice, "2 blocks");
});

Deno.test("0.1.0's violation stands until its password lifts it", async () => {
  await using box = await upgraded("day");
  const agent = box.session({ id: "violating" });
  assertStringIncludes(await succeed(box, ["violations"]), "a.ts:1");
  await assertDenied(agent);
  assertEquals((await box.gate(["unblock"], { input: "wrong\n" })).code, 2);
  assertEquals(await succeed(box, ["unblock"], { input: "sesame\n" }), "Cleared 1 violation.\n");
  await assertAllowed(agent);
});

testWith(["claude"], "a plan that 0.1.0 half ran goes on where it was killed", async () => {
  await using box = await upgraded("plan", { tools: ["claude"] });
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(run.order(), ["code 2", "executor 3", "spec 3", "code 3"]);
  assertEquals(await subjects(box), [
    ...[1, 2, 3].map((task) => `feat(01-01): write t${task}.txt`),
    "docs(01-01): complete SDD execution",
  ]);
  assertMatch(box.read(SUMMARY), /t1\.txt[^]*t2\.txt[^]*t3\.txt/);
  assertEquals(await box.sh("git status --porcelain; cat notes.txt"), "?? notes.txt\nMINE");
});
