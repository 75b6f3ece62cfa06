// Checks that start while the model is still thinking.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { eventually } from "../support/waiting.ts";
import { nodeTests } from "./_checked_project.ts";

const AHEAD = { GATE_RUN_AHEAD: "1" };
const NOTE = 'const fs = require("fs"); fs.appendFileSync("../ran", process.pid + "\\n");';
const HOLD = 'while (fs.existsSync("../hold")) require("child_process").execSync("sleep 0.05");';
const ran = (box) => box.read("../ran").split("\n").filter(Boolean);
const isAlive = async (box, pid) =>
  /^[^Z]/.test((await box.run(["ps", "-o", "stat=", "-p", pid])).stdout);
const isIdle = async (box) => !(await box.gate(["status"])).stdout.includes("Running");

/** A project whose tests gate has seen pass once, in a session that has just been prompted. */
async function known(preamble = NOTE + HOLD, files = {}) {
  const box = await sandbox({
    "package.json": { scripts: { test: "node --test" } },
    "one.js": "exports.one = 1;\n",
    "one.test.js": nodeTests({ one: 'require("./one.js").one === 1' }, preamble),
    ...files,
  });
  await box.gate();
  const agent = box.session({ env: AHEAD });
  await agent.prompt();
  return Object.assign(box, { agent });
}

for (const [value, isBlocked] of [["0 + 1", false], ["2", true]]) {
  Deno.test(`the stop takes the ${isBlocked ? "failure" : "pass"} of a run ahead of it`, async () => {
    await using box = await known();
    assertEquals(await box.agent.edit("one.js", "1", value), {});
    await eventually(() => ran(box).length === 2);
    await eventually(() => isIdle(box));
    assertEquals(!!(await box.agent.stop()).block, isBlocked);
    assertEquals(ran(box).length, 2);
  });
}

Deno.test("the stop joins a run that is under way", async () => {
  await using box = await known();
  box.write({ "../hold": "" });
  await box.agent.edit("one.js", "1", "0 + 1");
  await eventually(() => ran(box).length === 2);
  const stopping = box.agent.stop();
  await box.sh("rm ../hold");
  assertStringIncludes((await stopping).passed, "✓ test passed");
  assertEquals(ran(box).length, 2);
});

const ENDINGS = {
  "a command": (agent) => agent.before("Bash", { command: "ls" }),
  "an edit": (agent) => agent.before("Write", { file_path: agent.box.path("a.js"), content: "" }),
  "the session's end": (agent) => agent.send("SessionEnd"),
};
for (const [what, act] of Object.entries(ENDINGS)) {
  Deno.test(`a run ahead is gone before ${what}, and has no result`, async () => {
    await using box = await known();
    box.write({ "../hold": "" });
    await box.agent.edit("one.js", "1", "2");
    await eventually(() => ran(box).length === 2);
    await act(box.agent);
    assertEquals(await isAlive(box, ran(box)[1]), false);
    await box.sh("rm ../hold");
    assert((await box.agent.stop()).block);
    assertEquals(ran(box).length, 3);
  });
}

Deno.test("tests that leave a file when they are ended no longer run ahead", async () => {
  const messy = `${NOTE} fs.writeFileSync("scratch.txt", ""); ${HOLD} fs.rmSync("scratch.txt");`;
  await using box = await known(messy);
  box.write({ "../hold": "" });
  await box.agent.edit("one.js", "1", "0 + 1");
  await eventually(() => box.read("scratch.txt") !== undefined);
  assertStringIncludes(
    (await box.agent.shell("rm scratch.txt ../hold")).notice,
    "may have left scratch.txt",
  );
  await eventually(() => isIdle(box));
  assertEquals(ran(box).length, 2);
});

const UNFIT = {
  "may use a database": [NOTE, { ".env": "DATABASE_URL=postgres:///app_test\n" }],
  "write a file that git sees": [`${NOTE} fs.writeFileSync("out.txt", "" + process.pid);`, {}],
  "the config holds back": [NOTE, { ".gate/config.jsonc": { stop: { runAhead: false } } }],
};
for (const [how, [preamble, files]] of Object.entries(UNFIT)) {
  Deno.test(`tests that ${how} wait for the stop`, async () => {
    await using box = await known(preamble, files);
    await box.agent.edit("one.js", "1", "0 + 1");
    await eventually(() => isIdle(box));
    assertEquals(ran(box).length, 1);
  });
}
