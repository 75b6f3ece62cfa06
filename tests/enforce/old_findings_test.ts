import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { without } from "../../lib/extensions/gates/match_findings.ts";
import { testWith } from "../support/tools.ts";
import { fileClockTick } from "../support/waiting.ts";
import {
  assertAllowed,
  assertDenied,
  badWordGate,
  GATE_FILE,
  gatedProject,
  violating,
} from "./_support.ts";

const OLD = { "a.ts": "one\nold BAD\ntwo\n" };

for (const git of [true, false]) {
  Deno.test(`an old finding warns once and only a new one blocks (git: ${git})`, async () => {
    await using box = await gatedProject(OLD, { git });
    const agent = box.session();
    await agent.prompt();
    const { context, block } = await agent.edit("a.ts", "one", "zero\none");
    assertMatch(context, /from before your change.*\na\.ts:3/);
    assertEquals(block, undefined);
    assertEquals(await agent.edit("a.ts", "two", "2"), {});
    await assertAllowed(agent);

    const added = (await agent.edit("a.ts", "zero", "old BAD\nzero")).block;
    assertMatch(added, /brought in 1 violation:\na\.ts:1 /);
    await agent.edit("a.ts", "old BAD\nzero", "zero");
    assertEquals(await agent.stop(), {});
  });
}

Deno.test("swapping an old finding for a new one blocks", async () => {
  await using box = await gatedProject(OLD);
  const agent = box.session();
  await agent.prompt();
  assert((await agent.edit("a.ts", "old BAD", "new BAD")).block);
});

Deno.test("what the person adds in mid-turn is not the agent's", async () => {
  await using box = await gatedProject();
  const agent = box.session();
  await agent.prompt();
  box.write({ ...OLD, "b.ts": "BAD\n" });
  assertEquals((await agent.edit("a.ts", "one", "1")).block, undefined);
  assertEquals(await agent.stop(), {});
});

Deno.test("nor is it when the agent's last command had ended by then", async () => {
  await using box = await gatedProject({ ".gitignore": ".gate\n" });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("node -e 0");
  await fileClockTick(box);
  box.write({ "b.ts": "BAD\n", [GATE_FILE]: badWordGate({ head: "// Edited" }) });
  const { block, notice = "" } = await agent.stop();
  assertEquals([block, notice.includes("own gates")], [undefined, false]);
});

Deno.test("a file that was already too long may grow, and another may not become so", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: `import { readFileSync } from "node:fs";
      export const gate = { id: "length", check: async (context) => ({
        findings: [...context.changedFiles].flatMap((file) => {
          const line = readFileSync(new URL("../../" + file, import.meta.url), "utf8").split("\\n").length;
          return line > 3 ? { file, line, message: "It has " + line + " lines." } : [];
        }),
      }) };`,
    "long.ts": "1\n2\n3\n4\n",
  });
  const agent = box.session();
  await agent.prompt();
  assertEquals((await agent.edit("long.ts", "4\n", "4\n5\nsix")).block, undefined);
  assertStringIncludes((await agent.edit("a.ts", "two", "2\n3\n4")).block, "It has 5 lines.");
});

testWith(["python3"], "a gate in another language sees the earlier text too", async () => {
  await using box = await gatedProject({
    ...OLD,
    [GATE_FILE]: "export const gate = { check: () => ({ findings: [] }) };",
    ".gate/config.jsonc": { runners: { ".gate.py": "python3" } },
    ".gate/gates/words.gate.py": `import json, pathlib, sys
root = pathlib.Path(__file__).resolve().parents[2]
print("looking")
print(json.dumps({"findings": [
  {"file": name, "line": number, "message": "Bad word."}
  for name in json.load(sys.stdin)["changedFiles"]
  for number, text in enumerate((root / name).read_text().splitlines(), 1) if "BAD" in text]}))`,
  }, { tools: ["python3"] });
  const agent = box.session();
  await agent.prompt();
  assertMatch(
    (await agent.edit("a.ts", "one", "BAD\none")).block,
    /1 violation:\na\.ts:1 \[words]/,
  );
  assertEquals(
    await box.sh("git status --porcelain --ignored; find ../tmp -name gate-shadow\\*"),
    "M a.ts",
  );
});

Deno.test("an edit that breaks another file makes that file editable", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: `export const gate = { id: "pair", async check({ readFile }) {
      const [a, b] = await Promise.all(["a.ts", "b.ts"].map(readFile));
      const stale = { file: "c.ts", message: "Stale." };
      return { findings: a === b ? [stale] : [stale, { file: "b.ts", message: "Differs." }] };
    } };`,
    "b.ts": "one\ntwo\n",
  });
  const agent = box.session();
  await agent.prompt();
  assertMatch((await agent.edit("a.ts", "one", "1")).block, /1 violation:\nb\.ts \[pair] Differs/);
  await assertDenied(agent, "c.ts");
  assertEquals(await agent.edit("b.ts", "one", "1"), {});
  await assertAllowed(agent, "c.ts");
});

Deno.test("a shell edit is gated at once where it is plain, and else at the stop", async () => {
  await using box = await gatedProject(OLD);
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.shell(`node -e 'fs.appendFileSync("a.ts", "hidden BAD")'`), {});
  assertMatch((await agent.stop()).block, /1 violation.*\na\.ts:4 /);
  await agent.shell("git checkout a.ts");
  assertMatch((await agent.shell("echo BAD >> b.ts")).block, /b\.ts:2 /);
});

Deno.test("a rename carries old findings and violations along", async () => {
  await using box = await gatedProject({ "old.ts": "x\ny\nBAD\n", "older.ts": "p\nq\nBAD\n" });
  const agent = box.session();
  await agent.prompt();
  assertEquals((await agent.shell("git mv old.ts new.ts")).block, undefined);
  await agent.shell(`node -e 'fs.renameSync("older.ts", "newer.ts")'`);
  assertEquals(await agent.stop(), {});

  await agent.prompt();
  await agent.edit("a.ts", "two", "BAD");
  assertStringIncludes((await agent.shell("mv a.ts c.ts")).block, "c.ts:2");
  await assertDenied(agent);
});

Deno.test("what a checkout of older commits brings in is not the agent's", async () => {
  await using box = await gatedProject();
  await box.sh(
    "git checkout -qb other; echo BAD >> a.ts; git commit -qam Old; git checkout -q main",
    { env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" } },
  );
  const agent = box.session();
  await agent.prompt();
  await agent.shell("git checkout -q other");
  await agent.shell(`node -e 'fs.appendFileSync("b.ts", "BAD")' && git commit -qam New`);
  assertMatch((await agent.stop()).block, /1 violation.*\nb\.ts:2 /);
});

Deno.test("a violation does not turn old by a lost hook, a detour or a commit", async () => {
  await using box = await gatedProject();
  const agent = box.session();
  await agent.prompt();
  await agent.before("Write", { file_path: box.path("a.ts"), content: "one\nBAD\n" });
  box.write({ "a.ts": "one\nBAD\n" });
  assert((await agent.edit("a.ts", "one", "1")).block);

  await box.sh("git stash -q");
  await agent.shell("git stash pop -q && git commit -qam Work");
  assertStringIncludes((await agent.stop()).block, "a.ts:2");
});

Deno.test("switching off a gate that git ignores is reported, and hides nothing", async () => {
  await using box = await gatedProject({ ".gitignore": ".gate\n" });
  const agent = await violating(box);
  await agent.edit(GATE_FILE, "BAD", "WORSE");
  assertMatch((await agent.write("b.ts", "BAD\n")).notice, /a\.ts were lifted after.*gates/);
  await agent.edit(GATE_FILE, "WORSE", "BAD");
  const { block, notice } = await agent.stop();
  assertStringIncludes(block, "2 violations");
  assertStringIncludes(notice, `changed the project's own gates: ${GATE_FILE}`);
});

Deno.test("a violation that a passing fault lifted is back at the stop", async () => {
  const head = 'readFileSync(process.env.HOME + "/../service");';
  await using box = await gatedProject({ [GATE_FILE]: badWordGate({ head }), "../service": "" });
  const agent = await violating(box);
  await box.sh("rm ../service");
  await assertAllowed(agent);
  box.write({ "../service": "" });
  assertStringIncludes((await agent.stop()).block, "a.ts:2");
});

Deno.test("removing the whole folder of gates is reported", async () => {
  await using box = await gatedProject({ ".gitignore": ".gate\n" });
  const agent = await violating(box);
  assertStringIncludes((await agent.shell("rm -r .gate/gates")).deny, "gate allow");
  await box.gate(["allow"]);
  await agent.shell("rm -r .gate/gates");
  assertStringIncludes((await agent.stop()).notice, `${GATE_FILE} (removed)`);
});

Deno.test("however lines move, exactly the added findings are new", async () => {
  const words = fc.array(fc.constantFrom("a", "b", "c", "d"), { maxLength: 12 });
  const found = (codes) =>
    codes.map((code, index) => ({ gate: "g", file: "f", message: "m", line: index + 1, code }));
  await fc.assert(
    fc.property(words, words, (old, added) => {
      const fresh = without(found([...added, ...old].sort()), found(old));
      assertEquals(fresh.map(({ code }) => code), added.toSorted());
    }),
    { seed: 4 },
  );
});

Deno.test("any of several changed files can be what broke another", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: `export const gate = { async check({ readFile }) {
      const intact = (await readFile("b.ts")).includes("three");
      return { findings: intact ? [] : [{ file: "user.ts", message: "Its import is gone." }] };
    } };`,
    "user.ts": "three\n",
  });
  const agent = box.session();
  await agent.prompt();
  assertStringIncludes((await agent.shell("echo >> a.ts; echo > b.ts")).block, "user.ts");
  assertEquals(await agent.write("b.ts", "three\n"), {});
  await assertAllowed(agent, "c.ts");
});
