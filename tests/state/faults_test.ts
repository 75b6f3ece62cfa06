import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { sandbox } from "../support/sandbox.ts";
import { GATE, testWith } from "../support/tools.ts";
import { eventually, killHook, startHook } from "../support/waiting.ts";

const UPPER = { "*.txt": { run: ["tr", "a-z", "A-Z"] } };
const project = (test = "! grep -qi bad a.txt") =>
  sandbox({
    "a.txt": "GOOD\n",
    ".gate/config.jsonc": { checks: { test }, format: { use: UPPER } },
  });

/** The ids of the processes that have the sandbox's home. */
async function processesOf(box) {
  const everyone = Deno.build.os === "darwin" ? ["-AEww"] : ["axeww"];
  const { stdout } = await new Deno.Command("ps", { args: everyone }).output();
  return new TextDecoder().decode(stdout).split("\n").filter((line) =>
    line.includes(`HOME=${box.home}`)
  );
}

const assertNoProcessLeft = (box) => eventually(async () => !(await processesOf(box)).length);

for (const signal of ["SIGTERM", "SIGKILL"]) {
  Deno.test(`a stop that gets ${signal} takes its checks along, and leaves no lock`, async () => {
    await using box = await project(
      "test -e ../began || { touch ../began; trap '' TERM; sleep 300 & bash -mc 'sleep 301 & wait' & wait; }",
    );
    const agent = box.session();
    const hook = await startHook(agent, "Stop");
    await eventually(async () =>
      (await processesOf(box)).some((line) => /\d sleep 301/.test(line))
    );
    hook.kill(signal);
    assertEquals((await hook.output()).signal, signal);
    await assertNoProcessLeft(box);
    assertEquals(await agent.stop(), {});
  });
}

// GATE_TEST_KILLS=1000 gives the long run.
Deno.test("hooks killed at random moments damage nothing and hide no failure", async () => {
  await using box = await project();
  const kills = Number(Deno.env.get("GATE_TEST_KILLS") ?? 40);
  const events = fc.constantFrom("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop");
  const plan = await fc.sample(fc.tuple(events, fc.integer({ min: 1, max: 6 })), {
    seed: 2027,
    numRuns: kills,
  });
  const agent = box.session();
  const call = { tool_name: "Write", tool_input: { file_path: box.path("a.txt") }, prompt: "Go" };
  const gitFiles = () => box.sh("find .git -type f | sort | xargs cat | cksum");
  const gitBefore = await gitFiles();
  let landed = 0;

  for (const [round, [event, writes]] of plan.entries()) {
    const text = `good ${round}\n`.repeat(5000);
    await agent.before("Write", call.tool_input);
    box.write({ "a.txt": text });
    if (await killHook(agent, event, call, writes)) landed++;
    assert(
      [text, text.toUpperCase()].includes(box.read("a.txt")),
      `a.txt is torn in round ${round}`,
    );
    if (round % 10) continue;
    await agent.prompt();
    await agent.write("a.txt", `bad ${round}\n`);
    assertStringIncludes((await agent.stop()).block, "Tests failing");
    await agent.write("a.txt", "good\n");
    assertEquals((await agent.stop()).block, undefined);
  }
  assert(landed > 0, "Every hook finished before its kill");
  await agent.stop();
  await assertNoProcessLeft(box);
  assertEquals([await gitFiles(), await box.sh("ls -A")], [gitBefore, ".gate\n.git\na.txt"]);
});

Deno.test("fifty hooks at once lose no edit, journal entry or log line", async () => {
  await using box = await project();
  const agent = box.session();
  await agent.prompt();
  const names = Array.from({ length: 50 }, (_, n) => `file${n}.txt`);
  await Promise.all(names.map((name) => agent.write(name, `${name}\n`)));
  assertEquals(names.map((name) => box.read(name)), names.map((name) => `${name.toUpperCase()}\n`));
  assertEquals(box.log().filter(({ type }) => type === "format").length, 50);
  assertEquals(await box.sh(`cat ${box.state}/sessions/*/journal.jsonl | grep -c file`), "100");
});

Deno.test("a damaged state file neither hides a failure nor locks the agent out", async () => {
  await using box = await project();
  const agent = box.session();
  await box.gate(["install"]);
  await agent.prompt();
  await agent.write("a.txt", "fine\n");
  await agent.stop();
  await agent.prompt();
  await agent.write("a.txt", "bad\n");
  await agent.stop();
  await box.sh(`cp -Rp ${box.state} ../sound`);
  const files = (await box.sh(`find ${box.state} -type f -size +0`)).split("\n");
  assert(files.length >= 8);
  for (const [index, file] of files.entries()) {
    const text = box.read(file);
    const shapeless = text.replace(/"(\w{2,})":/g, '"$1x":');
    for (const damaged of [index % 2 ? "" : text.slice(0, -9), "\0\xff{", shapeless]) {
      await box.sh(`rm -r ${box.state}; cp -Rp ../sound ${box.state}`);
      box.write({ [file]: damaged });
      const [{ block, notice }, tool] = [
        await agent.stop(),
        await agent.before("Bash", { command: "make" }),
      ];
      assertEquals(
        [file, /Tests failing/.test(block), tool],
        [file, true, {}],
        `${file}: ${notice}`,
      );
    }
  }
});

testWith(
  ["unshare"],
  "on a full or read-only disk nothing is damaged, and the agent is let go",
  async () => {
    await using box = await project();
    const agent = box.session();
    const file_path = box.path("small/b.txt");
    const call = {
      tool_name: "Write",
      tool_input: { file_path },
      tool_response: { originalFile: null },
    };
    const payloads = {
      prompt: agent.payload("UserPromptSubmit", { prompt: "Go" }),
      edited: agent.payload("PostToolUse", call),
      first: agent.payload("Stop", { stop_hook_active: false }),
      again: agent.payload("Stop", { stop_hook_active: true }),
    };
    for (const [name, payload] of Object.entries(payloads)) box.write({ [`../${name}`]: payload });
    const breakages = [
      "cat /dev/zero > ../disk/filler 2>/dev/null || true",
      "mount -o remount,ro ../disk",
    ];
    for (const breakage of breakages) {
      const script = `mkdir -p small ../disk; echo GOOD > a.txt
      mount -t tmpfs -o size=256k none ../disk; mount -t tmpfs -o size=8k none small
      export GATE_HOME=$PWD/../disk/state; hook() { ${GATE} hook claude < ../$1; }
      hook prompt; ${breakage}
      echo new > small/b.txt; cat /dev/zero > small/filler 2>/dev/null || true; echo bad > a.txt
      hook edited > /dev/null; hook first; hook again; cat small/b.txt; ls -A small`;
      box.write({ "../script": script });
      const [first, again, ...rest] = (await box.sh("unshare -rm sh -e ../script")).split("\n");
      assertStringIncludes(JSON.parse(first).reason, "Tests failing");
      assertEquals(JSON.parse(again).decision, undefined);
      assertStringIncludes(JSON.parse(again).systemMessage, "Still failing");
      assertEquals(rest, ["new", "b.txt", "filler"]);
    }
  },
);

Deno.test("without git on PATH the checks still run, and no tool is denied", async () => {
  await using box = await project("read -r line < a.txt; test $line = GOOD");
  await box.sh("mkdir ../nothing");
  const agent = box.session({ env: { PATH: box.path("../nothing") } });
  await agent.prompt();
  assertEquals((await agent.before("Bash", { command: "git push; rm -r src" })).deny, undefined);
  await agent.write("a.txt", "BAD\n");
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

Deno.test("a project that is deleted in mid-turn blocks nothing and passes nothing", async () => {
  await using box = await project();
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.txt", "bad\n");
  await Deno.remove(box.root, { recursive: true });
  assertEquals(await agent.before("Bash", { command: "rm -rf tests && git push" }), {});
  assertEquals((await agent.stop()).block, undefined);
  assert(!box.log().some(({ outcome, type }) => outcome === "passed" || type === "error"));
});

Deno.test("the state is private to the user", async () => {
  await using box = await project();
  box.write({ "secret.env": "KEY=1\n" });
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.txt", "bad\n");
  await agent.stop();
  await box.gate(["trust"]);
  assertEquals(await box.sh(`find ${box.state} ! -type l \\( -perm -040 -o -perm -004 \\)`), "");
});

Deno.test("old sessions and logs are pruned, and recent ones kept", async () => {
  await using box = await project();
  await box.session().prompt();
  await box.session().stop();
  box.write({ [`${box.state}/log/2020-01-01.jsonl`]: "", [`${box.state}/sessions/old/a`]: "" });
  await box.sh("touch -t 202001010000 log/2020-01-01.jsonl sessions/old", { cwd: box.state });
  await box.session().start();
  const counts = await box.sh("ls log | wc -l; ls sessions | wc -l", { cwd: box.state });
  assertEquals(counts.split(/\s+/), ["1", "3"]);
});
