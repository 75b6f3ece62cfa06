import { assertEquals, assertStringIncludes } from "@std/assert";
import { brokenTurn, nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { fileClockTick } from "../support/waiting.ts";

Deno.test("a broken test blocks the stop until it is fixed", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "a - b");
  const { block, notice } = await agent.stop();
  assertEquals(block.split("\n")[0], "❌ Tests failing - cannot exit");
  assertStringIncludes(block, "adds two numbers");
  assertStringIncludes(block, "Esc, then /force-exit");
  assertStringIncludes(notice, "`npm test`");

  await agent.edit("add.js", "a - b", "b + a");
  assertEquals(await agent.stop(), {});
  assertEquals(box.log().at(-1).outcome, "fixed");
});

Deno.test("a turn that changes nothing runs no check", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt("What does add do?");
  await agent.shell("cat add.js");
  assertEquals(await agent.stop(), {});
  assertEquals(runs(box), []);
});

Deno.test("a stop with no earlier event runs every check", async () => {
  await using box = await sandbox(
    nodeProject({ test: "node --test", lint: "node --check add.js" }),
  );
  const { code, stdout } = await box.gate(["hook", "claude"], {
    input: '{"hook_event_name":"Stop"}',
  });
  assertEquals([code, JSON.parse(stdout).decision], [0, undefined]);
  assertEquals(runs(box), ["lint", "test"]);
  assertEquals(box.log().at(-1).outcome, "passed");
});

Deno.test("an edit through the shell is checked although it was committed", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo 'export const add = () => 0;' > add.js && git commit -qam Shorten");
  assertStringIncludes((await agent.stop()).block, "adds two numbers");
});

Deno.test("committing what was already there is no change", async () => {
  await using box = await sandbox(nodeProject());
  box.write({ "notes.txt": "mine\n", "add.js": "export const add = () => 0;\n" });
  const agent = box.session();
  await agent.prompt("Commit my work");
  await agent.shell("git add -A && git commit -qm Mine");
  assertEquals(await agent.stop(), {});
  assertEquals(runs(box), []);
});

Deno.test("an interrupted turn is checked at the next stop", async () => {
  await using box = await brokenTurn();
  await box.agent.prompt("Wait, what did you do?");
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");
});

Deno.test("the check waits while the agent plans or a subagent works", async () => {
  await using box = await brokenTurn();
  assertEquals(await box.agent.stop({ permission_mode: "plan" }), {});
  const background_tasks = [{ id: "a1", type: "subagent", status: "running" }];
  assertEquals(await box.agent.stop({ background_tasks }), {});
  assertEquals(runs(box), []);
  await box.agent.prompt("<task-notification>\n<status>completed</status>");
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");
});

Deno.test("a background command's change is checked when it reports back", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.stop(), {});
  box.write({ "add.js": "export const add = () => 0;\n" });
  await agent.prompt("<task-notification>\n<status>completed</status>");
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

Deno.test("a session that only read is not blocked for another's change", async () => {
  await using box = await sandbox(nodeProject());
  const [reader, writer] = [box.session(), box.session()];
  await Promise.all([reader.prompt(), writer.prompt()]);
  await writer.edit("add.js", "a + b", "a - b");
  await reader.shell("git diff | head -20");
  assertEquals(await reader.stop(), {
    notice: "gate: files changed, but not through this session, so no checks ran.",
  });
  assertEquals(runs(box), []);
  assertStringIncludes((await writer.stop()).block, "Tests failing");
});

Deno.test("nor is one whose commands left another session's edits as they were", async () => {
  await using box = await sandbox(nodeProject());
  const [runner, writer] = [box.session(), box.session()];
  await Promise.all([runner.prompt(), writer.prompt()]);
  await writer.edit("add.js", "a + b", "a - b");
  await runner.shell("node -e 0");
  assertStringIncludes((await runner.stop()).notice, "not through this session");

  await runner.prompt();
  await writer.edit("add.js", "a - b", "a + b");
  await fileClockTick(box);
  await runner.shell("echo 'export const add = () => 0;' > add.js");
  assertStringIncludes((await runner.stop()).block, "Tests failing");
});

Deno.test("the person hears of a change to a config that git ignores", async () => {
  await using box = await sandbox({ ...nodeProject(), ".gitignore": ".gate\n" });
  const agent = box.session();
  await agent.prompt();
  await agent.write(".gate/config.jsonc", '{ "gates": { "verify": false } }\n');
  assertStringIncludes((await agent.stop()).notice, ".gate/config.jsonc changed in this turn");
});

Deno.test("an unknown tool counts as a writer", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.before("mcp__editor__patch", {});
  box.write({ "add.js": "export const add = () => 0;\n" });
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

testWith(["eslint", "tsc"], "lint and type errors go back in one block, each named", async () => {
  await using box = await sandbox({
    ...nodeProject({ test: "node --test", lint: "eslint .", typecheck: "tsc" }),
    "eslint.config.js": 'export default [{ rules: { "no-debugger": "error" } }];\n',
    "tsconfig.json": {
      compilerOptions: { noEmit: true, types: [], lib: ["es5"] },
      files: ["n.ts"],
    },
    "n.ts": "export const n: number = 1;\n",
  });
  box.linkPackages(["eslint", "typescript"]);
  const agent = box.session();
  await agent.prompt();
  await agent.write("pause.js", "debugger;\n");
  await agent.edit("n.ts", "1", '"one"');
  const { block } = await agent.stop();
  assertEquals(block.split("\n").slice(0, 2), [
    "❌ Lint errors - cannot exit",
    "❌ Type errors - cannot exit",
  ]);
  for (const part of ["`npm run lint`", "no-debugger", "`npm run typecheck`", "TS2322"]) {
    assertStringIncludes(block, part);
  }
  assertStringIncludes(box.read(block.match(/Full log: (.*)/)[1]), "no-debugger");
});

Deno.test("an advisory check is reported and does not block", async () => {
  await using box = await brokenTurn({ checks: { test: { required: false } } });
  const { block, notice } = await box.agent.stop();
  assertEquals(block, undefined);
  assertStringIncludes(notice, "the advisory check test (npm test) failed");
  assertEquals(box.log().at(-1).outcome, "unverified");
});

Deno.test("the config of the prompt holds until the person's next one", async () => {
  await using box = await brokenTurn();
  await box.agent.write(".gate/config.jsonc", '{ "gates": { "verify": false } }\n');
  const { block } = await box.agent.stop();
  assertStringIncludes(block, "Tests failing");
  assertStringIncludes(block, ".gate/config.jsonc: gate's own rules changed");

  await box.agent.prompt("Yes, I asked for that");
  assertEquals((await box.agent.stop()).block, undefined);
});

Deno.test("a check that does not finish blocks once, and is then the person's to hear of", async () => {
  const checks = { test: { run: "sleep 60", timeout: 0.3 }, lint: "no-such-linter" };
  await using box = await brokenTurn({ checks });
  const { block, notice } = await box.agent.stop();
  assertStringIncludes(block, "`sleep 60` timed out");
  assertStringIncludes(notice, '"checks": { "lint in .": false }');

  const second = await box.agent.stop();
  assertEquals(second.block, undefined);
  assertStringIncludes(second.notice, "it has never finished in time");
  assertStringIncludes(second.notice, '"checks": { "test in .": {"timeout":');
  assertStringIncludes(second.notice, "no-such-linter is missing");
  assertEquals(box.log().at(-1).outcome, "unverified");
});

Deno.test("a project with no checks is never called a pass", async () => {
  await using box = await sandbox({ "a.txt": "a\n" });
  const agent = box.session();
  for (const [text, told] of [["b\n", true], ["c\n", false]]) {
    await agent.prompt();
    await agent.write("a.txt", text);
    assertEquals(/found no checks/.test((await agent.stop()).notice), told);
    assertEquals(box.log().at(-1).outcome, "unverified");
  }
  const later = box.session();
  await later.prompt();
  await later.write("a.txt", "d\n");
  assertStringIncludes((await later.stop()).notice, "found no checks");
});

Deno.test("a turn in which all is well adds nothing to the model's context", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  const replies = [await agent.start(), await agent.prompt()];
  for (let step = 0; step < 5; step++) {
    replies.push(await agent.write(`part${step}.js`, `export const n = ${step};\n`));
    replies.push(await agent.shell("ls"));
  }
  assertEquals(replies, replies.map(() => ({})));
  assertEquals(Object.keys(await agent.stop()), ["notice"]);
});

Deno.test("where gate hears of nothing but stops, each of them is checked", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  assertEquals((await agent.stop()).block, undefined);
  await box.sh("sed -i.bak s/+/-/ add.js");
  await box.gate(["force-exit", "in a hurry"]);
  assertEquals((await agent.stop()).block, undefined);
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

Deno.test("a worktree that only a command names is checked, with what it committed", async () => {
  await using box = await sandbox(nodeProject());
  await box.sh("git worktree add -q '../other tree' -b other; git worktree add -q ../unnamed");
  box.write({ "../unnamed/add.js": "" });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("cp ../unnamed/add.js ../copy.js");
  await agent.shell("cd '../other tree' && sed -i.bak s/+/-/ add.js && git commit -qam Break");
  assertStringIncludes((await agent.stop()).block, "`npm test` in ../other tree failed");
  assertEquals(box.log().filter(({ project }) => project.endsWith("unnamed")), []);
});

Deno.test("a submodule that the shell changed from above runs its own checks", async () => {
  await using box = await sandbox();
  const files = Object.entries(nodeProject()).map(([name, text]) => [`../lib/${name}`, text]);
  box.write(Object.fromEntries(files));
  await box.initRepository("../lib");
  await box.sh("git -c protocol.file.allow=always submodule add -q ../lib");
  const agent = box.session();
  await agent.prompt();
  await agent.shell("sed -i.bak s/+/-/ lib/add.js");
  assertStringIncludes((await agent.stop()).block, "`npm test` in lib failed");
});
