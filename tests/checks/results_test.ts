import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { eventually, fileClockTick, startHook, waitsForLock } from "../support/waiting.ts";
import { playTurn } from "./_checked_project.ts";

const COUNT = 'echo run >> "$HOME/../runs"';
const withCheck = (script) =>
  sandbox({
    "check.sh": `#!/bin/sh\n${COUNT}\n${script}\n`,
    "a.txt": "a\n",
    "sub/check.sh": "#!/bin/sh\n",
    ".gate/config.jsonc": { checks: { test: "./check.sh" } },
  });

async function afterAnEdit(box) {
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.txt", "b\n");
  return agent;
}

Deno.test("the agent's own green run is the pass, also after a commit", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "b + a");
  await agent.shell(`cd "${box.root}" && npm run test 2>&1`);
  await agent.shell("git commit -qam Swap");
  assertEquals((await agent.stop()).block, undefined);
  assertEquals(runs(box), ["test"]);
  assertEquals(box.log().at(-1).outcome, "passed");
});

const SPELLINGS = {
  "npm run lint && npm test": true,
  "timeout 120 npm test": true,
  "npm test -- --test-reporter=spec": true,
  "node --test": true,
  "npm test 2>&1 | tail -n 30": true,
  "npm test | tail -2": false,
  "npm test | head -30": false,
  "npm test -- --test-name-pattern=nothing": false,
  "npm test -- add.test.js | tail": false,
};
Deno.test("the agent's run counts however it is spelt, if it shows the whole check green", async () => {
  await using box = await sandbox(
    nodeProject({ test: "node --test", lint: "node --check add.js" }),
  );
  const agent = box.session();
  for (const [command, counts] of Object.entries(SPELLINGS)) {
    await agent.prompt();
    await agent.write("note.js", `// ${command}\n`);
    await agent.shell(command);
    await agent.stop();
    assertEquals(box.log().findLast(({ check }) => check === "test").reused, counts, command);
  }
  await agent.edit("add.js", "+", "-");
  await agent.shell("npm test 2>&1 | tail -30");
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

Deno.test("files that nothing reads run nothing, unless code names them", async () => {
  await using box = await sandbox(nodeProject());
  await playTurn(box, { "LICENSE": "MIT", ".vscode/settings.json": "{}" });
  assertEquals(runs(box), []);
  box.write({ "about.js": 'export const terms = "LICENSE";' });
  await playTurn(box, { "LICENSE": "ISC" });
  assertEquals(runs(box), ["test"]);
});

Deno.test("a run that proves less than the check does is not its pass", async (test) => {
  const cases = {
    "a pipe": (agent) => agent.shell("./check.sh | tail -1"),
    "a filter": (agent) => agent.shell("./check.sh one"),
    "a hidden status": (agent) => agent.shell("./check.sh || true"),
    "a variable": (agent) => agent.shell("ONLY=one ./check.sh"),
    "another folder": (agent) => agent.shell("cd sub && ./check.sh"),
    "the background": (agent) => agent.shell("./check.sh", { run_in_background: true }),
    "a later edit": async (agent) => {
      await agent.shell("./check.sh");
      await agent.write("a.txt", "c\n");
    },
    "a rename while it ran": (agent) =>
      agent.useTool("Bash", { command: "./check.sh" }, async () => {
        await agent.box.sh("./check.sh");
        await agent.shell("mv a.txt sub/check.sh; git checkout -q a.txt");
        return { tool_response: { stdout: "", stderr: "", interrupted: false } };
      }),
    "an edit while it ran": (agent) =>
      agent.useTool("Bash", { command: "./check.sh" }, async () => {
        await agent.box.sh("./check.sh");
        await fileClockTick(agent.box);
        agent.box.write({ "a.txt": "c\n" });
        return { tool_response: { stdout: "", stderr: "", interrupted: false } };
      }),
  };
  for (const [name, act] of Object.entries(cases)) {
    await test.step(name, async () => {
      await using box = await withCheck("");
      const agent = await afterAnEdit(box);
      await act(agent);
      const before = runs(box).length;
      await agent.stop();
      assertEquals(runs(box).length, before + 1);
    });
  }
});

Deno.test("a pass is remembered for its content and installs, and a failure never", async () => {
  await using box = await withCheck("grep -qv bad a.txt");
  const runsAfter = async (...args) => (await box.gate(args), runs(box).length);
  assertEquals([await runsAfter(), await runsAfter(), await runsAfter("--no-cache")], [1, 1, 2]);
  box.write({ "node_modules/left-pad/index.js": "" });
  assertEquals([await runsAfter(), await runsAfter()], [3, 3]);
  box.write({ "a.txt": "bad\n" });
  assertEquals([await runsAfter(), await runsAfter()], [4, 5]);
  box.write({ "a.txt": "a\n" });
  assertEquals(await runsAfter(), 5);
});

Deno.test("the caches that a run leaves do not spoil its pass", async () => {
  await using box = await withCheck(
    "mkdir -p __pycache__; date > __pycache__/a.pyc; : > .coverage",
  );
  const agent = await afterAnEdit(box);
  await agent.shell("./check.sh");
  assertEquals(await agent.stop(), {});
  assertEquals(runs(box), ["run"]);
});

Deno.test("a check that timed out is trusted again once the agent has seen it pass", async () => {
  const checks = { test: { run: "sh a.txt", timeout: 2 } };
  await using box = await sandbox({ ".gate/config.jsonc": { checks } });
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.txt", "sleep 600\n");
  assertStringIncludes((await agent.stop()).block, "timed out");
  await agent.write("a.txt", "true\n");
  await agent.shell("sh a.txt");
  assertEquals(await agent.stop(), {});
  assertEquals(box.log().at(-1).outcome, "fixed");
});

Deno.test("a pass is forgotten when the same content is seen to fail", async () => {
  await using box = await withCheck("test ! -e ../outage");
  const agent = await afterAnEdit(box);
  await agent.shell("./check.sh");
  box.write({ "../outage": "" });
  await agent.shell("./check.sh");
  assertStringIncludes((await agent.stop()).block, "`./check.sh` has 1 failure");
});

Deno.test("a pass during which a source changed is not remembered", async () => {
  await using box = await withCheck("echo changed > a.txt");
  await box.gate();
  box.write({ "a.txt": "a\n" });
  await box.gate();
  assertEquals(runs(box).length, 2);
});

Deno.test("sessions that stop together share one run of a check", async () => {
  await using box = await withCheck("until test -e ../go; do sleep 0.05; done");
  const agents = [box.session(), box.session(), box.session()];
  for (const agent of agents) await agent.prompt();
  for (const agent of agents) await agent.write("a.txt", "b\n");
  const stops = await Promise.all(agents.map((agent) => startHook(agent, "Stop")));
  await eventually(() => runs(box).length > 1 || stops.filter(waitsForLock).length >= 2);
  box.write({ "../go": "" });
  await Promise.all(stops.map((stop) => stop.output()));
  const outcomes = box.log().flatMap(({ type, outcome }) => type === "stop" ? outcome : []);
  assertEquals(outcomes, ["passed", "passed", "passed"]);
  assertEquals(runs(box), ["run"]);
});

Deno.test("checks run side by side", async () => {
  const meet = (own, other) => `touch ../${own}; until test -e ../${other}; do sleep 0.05; done`;
  const checks = {
    a: { run: meet("a", "b"), timeout: 30 },
    b: { run: meet("b", "a"), timeout: 30 },
  };
  await using box = await sandbox({ ".gate/config.jsonc": { checks } });
  assertEquals((await box.gate()).code, 0);
});

Deno.test("an install that git does not ignore is no content", async () => {
  await using box = await withCheck("");
  const agent = box.session();
  await agent.prompt();
  await agent.shell("mkdir -p .venv/bin .venv/lib; touch .venv/bin/python .venv/lib/a.pth");
  await agent.stop();
  assertEquals([runs(box), box.log().at(-1).outcome], [[], "unchanged"]);
});
