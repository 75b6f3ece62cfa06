// Writes tests/fixtures/0.1.0 by putting that release to work. Only a new case calls for a new run:
//   deno run -A tests/upgrade/record.ts PATH_OF_GATE_0_1_0
import { assert, assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { badWordGate, GATE_FILE } from "../enforce/_support.ts";
import { plan, play, project } from "../sdd/_phases.ts";
import { succeed } from "../support/clients/registered.ts";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { finish } from "../telemetry/_support.ts";
import { INSTALLED, saveRecording } from "./_recording.ts";

const OWN_CONFIG = `{
  // Mine, for every project.
  "notify": false,
  "gates": { "no-todo-comments": "critical" },
}
`;
const PROJECT_CONFIG = {
  checks: { schema: { run: "echo schema >> ../runs", paths: ["*.sql"] } },
  stop: { maxBlocks: 2 },
  format: { use: { "*.txt": { run: ["cat", "-s"] } } },
  gates: { "protected-push": { branches: ["release/*"] } },
  hooks: { builtin: { "no-console-log": true } },
};

async function installRelease(box) {
  box.gateCommand = [join(box.folder, INSTALLED)];
  Deno.mkdirSync(dirname(box.gateCommand[0]), { recursive: true });
  Deno.copyFileSync(Deno.args[0], box.gateCommand[0]);
  assertEquals(await succeed(box, ["--version"]), "gate 0.1.0\n");
}

async function recordDay() {
  await using box = await sandbox({
    ...nodeProject(),
    [GATE_FILE]: badWordGate(),
    ".gate/config.jsonc": PROJECT_CONFIG,
    "CLAUDE.md": "## Active feature\n\nInvoices as PDF\n",
    "../home/.config/gate/config.jsonc": OWN_CONFIG,
    "../home/.claude/settings.json": '{\n\t"model": "opus"\n}\n',
    "../trusted/.gate/config.jsonc": { checks: { test: "echo trusted code ran; false" } },
    "../forced/.gate/config.jsonc": { checks: { test: "false" } },
  });
  await installRelease(box);
  for (const folder of ["../trusted", "../forced"]) await box.initRepository(folder);
  await succeed(box, ["install", "--agent", "claude,copilot,codex,gemini,cursor"]);
  await succeed(box, ["install", "--agent", "claude", "--project"], { cwd: "../trusted" });
  await box.commit("Register gate", "../trusted");
  await succeed(box, ["trust", "../trusted"]);
  await succeed(box, ["force-exit", "CI is down"], { cwd: "../forced" });
  await succeed(box, ["unblock", "--set-password"], { input: "sesame\n" });
  await succeed(box, ["memory", "on"]);
  await succeed(box, ["memory", "add", "--global", "Indent with tabs."]);

  const ended = box.session({ id: "ended" });
  await ended.start();
  await ended.prompt("Remember that prices are in cents.");
  await ended.edit("add.js", "a + b", "a * b");
  assert((await ended.stop()).block);
  await ended.edit("add.js", "a * b", "(a + b)");
  assert((await ended.shell("git push origin HEAD:release/1")).deny);
  await finish(ended, "first", { input: 3900, output: 500 });
  assertEquals((await ended.stop()).block, undefined);
  await ended.send("SessionEnd", { reason: "exit" });
  // An event that the database cannot take stays in the queue.
  await box.sh("mv telemetry.db away; echo busy > telemetry.db", { cwd: box.state });
  await finish(box.session({ id: "queued" }), "second", { input: 100, output: 7 });
  await box.sh("mv away telemetry.db", { cwd: box.state });

  const violating = box.session({ id: "violating" });
  await violating.prompt();
  assert((await violating.write("a.ts", "// BAD\n")).block);

  // The person's own uncommitted test fails before this turn begins.
  box.write({
    "old.test.js": box.read("add.test.js").replace(/adds two.*/, 'old", assert.fail);'),
  });
  const blocked = box.session({ id: "blocked" });
  await blocked.prompt();
  await blocked.edit("old.test.js", "fail);\n", "fail);\n// A note.\n");
  await blocked.edit("add.js", "a + b", "a - b");
  assert((await blocked.stop()).block);
  await saveRecording("day", box, (path) => !/^(runs|loads)$|transcripts/.test(path));
}

/** Task 1 is done, and gate is killed in the code review of task 2, beside the person's own work. */
async function recordPlan() {
  await using box = await project({ "01-01": plan([1, 2, 3]) });
  await installRelease(box);
  box.write({ "notes.txt": "MINE\n" });
  await using run = play(box, {
    async code({ task }) {
      if (task !== 2) return;
      child.kill("SIGKILL");
      await child.status;
    },
  });
  const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], { env: run.env });
  await child.stdin.close();
  assertEquals((await child.output()).signal, "SIGKILL");
  await saveRecording("plan", box, (path) => /^(project|home\/\.local)\//.test(path));
}

await recordDay();
await recordPlan();
