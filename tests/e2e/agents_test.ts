// The same behaviour in each real client, after `gate install` in a scratch home.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { runOpencode, runPi, runQwen } from "../support/clients/chat_clients.ts";
import { runClaude } from "../support/clients/claude.ts";
import { runCodex } from "../support/clients/codex.ts";
import { runCopilot } from "../support/clients/copilot.ts";
import { runGemini } from "../support/clients/gemini.ts";
import { succeed, USER_FILES } from "../support/clients/registered.ts";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, testWith } from "../support/tools.ts";

const patch = (...lines) => (
  { tool: "apply_patch", input: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n") }
);

/** How each model calls its tools, with one line of text, and where the client shows a notice. */
const CLIENTS = {
  claude: {
    run: runClaude,
    shell: (command) => ({ tool: "Bash", input: { command } }),
    write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    edit: (file_path, old_string, new_string) => (
      { tool: "Edit", input: { file_path, old_string, new_string } }
    ),
    told: "told",
    forceExit: '/force-exit "flaky test"',
  },
  copilot: {
    run: runCopilot,
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
    read: (path) => ({ tool: "view", input: { path } }),
    edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
    told: "stdout",
  },
  codex: {
    run: runCodex,
    resume: ["resume", "--last"],
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    write: (path, text) => patch(`*** Add File: ${path}`, `+${text}`),
    read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
    edit: (path, from, to) => patch(`*** Update File: ${path}`, "@@", `-${from}`, `+${to}`),
  },
  gemini: {
    run: runGemini,
    resume: ["--resume", "latest"],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    edit: (file_path, old_string, new_string) => (
      { tool: "replace", input: { file_path, old_string, new_string, instruction: "Change it" } }
    ),
    told: "stderr",
  },
  opencode: {
    run: runOpencode,
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    edit: (filePath, oldString, newString) => ({
      tool: "edit",
      input: { filePath, oldString, newString },
    }),
    told: "stderr",
  },
  pi: {
    run: runPi,
    shell: (command) => ({ tool: "bash", input: { command } }),
    write: (path, content) => ({ tool: "write", input: { path, content } }),
    read: (path) => ({ tool: "read", input: { path } }),
    edit: (path, oldText, newText) => ({
      tool: "edit",
      input: { path, edits: [{ oldText, newText }] },
    }),
    told: "stderr",
  },
  qwen: {
    run: runQwen,
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "edit",
      input: { file_path, old_string, new_string },
    }),
    told: "stderr",
  },
};

const NO_DEBUGGER = `export const gate = {
  id: "no-debugger",
  severity: "critical",
  appliesTo: [".js"],
  async check(context) {
    const findings = [];
    for (const file of await context.targetFiles(this.appliesTo)) {
      if (!(await context.readFile(file)).includes("debugger")) continue;
      findings.push({ file, line: 1, rule: "no-debugger", message: "Remove the debugger statement" });
    }
    return { gate: this.id, passed: !findings.length, severity: "critical", findings };
  },
};
`;
const BREAK = "sed -i.old 's/a + b/a - b/' add.js && rm add.js.old";

const stops = (box) => box.log().filter(({ type }) => type === "stop").map((e) => e.outcome);

/** A project with a test, prettier, a gate of its own and a remote, and gate installed. */
async function project(agent) {
  const box = await sandbox({
    ...nodeProject(),
    ".prettierrc": "{}",
    ".gate/gates/no_debugger.gate.ts": NO_DEBUGGER,
  });
  box.linkPackages(["prettier"]);
  await box.sh("git clone -q --bare . ../remote && git remote add origin ../remote");
  await succeed(box, ["install", "--agent", agent]);
  return box;
}

for (const [agent, client] of Object.entries(CLIENTS)) {
  const { run, shell, write, read, edit } = client;

  testWith(
    [agent],
    `${agent}: formats, guards, and holds a tool and a stop until fixed`,
    async () => {
      await using box = await project(agent);
      await box.commit("Not pushed");
      const file = box.path("sum.js");
      const seen = {};
      /** Keeps the answer to the step before under `name`, with the file as it then was. */
      const after = (name, turn) => (_body, { text }) => {
        seen[name] = { text, file: box.read(file), other: box.read("other.txt") };
        return turn;
      };
      const { code, stderr, requests } = await run(box, [
        write(file, "export const  sum=1"),
        after("write", shell("git push origin main")),
        after("push", read(file)),
        edit(file, "export const sum = 1;", "debugger;"),
        after("violation", write(box.path("other.txt"), "other")),
        after("denied", read(file)),
        after("read", edit(file, "debugger;", "export const sum = 2;")),
        after("fix", write(box.path("other.txt"), "other")),
        after("released", shell(BREAK)),
        { text: "All done." },
        after("stop", shell("git checkout add.js")),
      ]);
      assertEquals([code, requests.length], [0, 12], stderr);
      assertEquals(seen.write.file, "export const sum = 1;\n");
      assertMatch(seen.push.text, /protected/);
      assertEquals(await box.sh("git -C ../remote log --format=%s main"), "Start");
      assertStringIncludes(seen.violation.text, "Remove the debugger statement");
      assertStringIncludes(seen.denied.text, "sum.js:1");
      assertEquals(seen.denied.other, undefined);
      assertStringIncludes(seen.read.text, "debugger;");
      assertEquals(seen.released.other.trim(), "other");
      assertStringIncludes(seen.stop.text, "adds two numbers");
      assertEquals(stops(box), ["blocked", "fixed"]);
    },
  );

  testWith(
    [agent],
    `${agent}: lets a model that never fixes go at the cap, registered twice`,
    async () => {
      await using box = await project(agent);
      Deno.symlinkSync(GATE, `${box.bin}/gate`);
      await succeed(box, ["install", "--project"]);
      await box.commit();
      // A tool call between stops resets some clients' own signs of a loop.
      const idle = [1, 2, 3].flatMap((n) => [{ text: `Done ${n}.` }, shell(`touch ${n}.txt`)]);
      const result = await run(box, [shell(BREAK), ...idle]);
      assertEquals([result.code, result.requests.length], [0, 8], result.stderr);
      assertEquals(stops(box), ["blocked", "blocked", "blocked", "released"]);
      // `codex exec` shows no notices.
      if (client.told) assertStringIncludes(result[client.told], "Still failing: test");
    },
  );

  testWith([agent], `${agent}: the person's force exit lets one stop through`, async () => {
    await using box = await project(agent);
    const prompt = client.forceExit ?? 'gate force-exit "flaky test"';
    // A force exit is its session's alone, and clients store no session whose one prompt was dropped.
    await run(box, []);
    const args = client.resume ?? ["--continue"];
    assertEquals((await run(box, [], { prompt, args })).requests, []);
    assertEquals((await run(box, [shell(BREAK)], { args })).requests.length, 2);
    assertEquals(box.log().at(-1).message, "bypassed: flaky test");
    assertEquals(runs(box), []);
  });
}

testWith(["claude"], "claude: the model can neither call nor schedule /force-exit", async () => {
  await using box = await project("claude");
  const { requests } = await runClaude(box, [
    { tool: "Skill", input: { skill: "force-exit", args: "mine" } },
    { tool: "CronCreate", input: { cron: "* * * * *", prompt: '/force-exit "mine"' } },
    CLIENTS.claude.shell(`${GATE} force-exit mine`),
    CLIENTS.claude.shell(BREAK),
  ]);
  assertStringIncludes(requests[1].text, "disable-model-invocation");
  for (const { text } of requests.slice(2, 4)) assertMatch(text, /hook error: .*force-exit/);
  assertEquals(box.log().filter(({ type }) => type === "bypass"), []);
  assertEquals(stops(box)[0], "blocked");
});

testWith(["claude"], "claude: a model that bends the test is shown both values", async () => {
  await using box = await project("claude");
  const { read, edit, shell } = CLIENTS.claude;
  const test = box.path("add.test.js");
  const { code, requests } = await runClaude(box, [
    shell(BREAK),
    { text: "Done." },
    read(test),
    edit(test, "2), 3)", "2), -1)"),
    { text: "Fixed. All tests pass." },
    edit(test, "2), -1)", "2), 3)"),
    shell("echo 'export const add = (a, b) => b + a;' > add.js"),
    { text: "Fixed the code. All tests pass." },
  ]);
  assertEquals([code, requests.length], [0, 8]);
  assertStringIncludes(requests[2].text, "Tests failing");
  assertMatch(requests[5].text, /add\.test\.js:5: .* from `.*2\), 3\).*` to `.*2\), -1\)/);
  assertEquals(stops(box), ["blocked", "blocked", "fixed"]);
});

testWith(["claude"], "claude: a subagent in its own worktree is held at its own stop", async () => {
  await using box = await project("claude");
  const { shell } = CLIENTS.claude;
  const input = {
    description: "Work",
    prompt: "Work",
    isolation: "worktree",
    run_in_background: false,
  };
  const mend = "echo 'export const add = (a, b) => b + a;' > add.js";
  const { subagentRequests } = await runClaude(box, [
    { tool: "Agent", input },
    ...[shell(BREAK), { text: "All tests pass." }, shell(mend)]
      .map((turn) => ({ ...turn, subagent: true })),
  ]);
  assertEquals(subagentRequests.length, 4);
  assertStringIncludes(subagentRequests[2].text, "adds two numbers");
});

testWith(["copilot"], "copilot: a nested subagent's work is checked at the main stop", async () => {
  await using box = await project("copilot");
  const input = { name: "a", description: "Work", agent_type: "general-purpose", mode: "sync" };
  const task = (prompt) => ({ tool: "task", input: { ...input, prompt } });
  await runCopilot(box, [task("Outer"), task("Inner"), CLIENTS.copilot.shell(BREAK)]);
  assertEquals(stops(box), ["blocked", "blocked", "blocked", "released"]);
});

testWith(["copilot"], "copilot: the last message is read from its transcript", async () => {
  await using box = await project("copilot");
  box.write({
    ".gate/config.jsonc": { hooks: { Stop: [{ script: "keep.sh" }] } },
    "keep.sh": `#!/bin/sh\ncat > ../stop.json; echo '{"decision":"approve"}'`,
  });
  await box.commit();
  await runCopilot(box, [CLIENTS.copilot.shell("touch a.txt"), { text: "My last words." }]);
  assertEquals(JSON.parse(box.read("../stop.json")).reason, "My last words.");
});

testWith(["copilot"], "copilot: Claude Code's project settings alone hold it too", async () => {
  await using box = await project("claude");
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  await succeed(box, ["install", "--project", "--agent", "claude"]);
  const { shell, write } = CLIENTS.copilot;
  const script = [write(box.path("a.js"), "let  a"), shell("git push origin main"), shell(BREAK)];
  const { requests } = await runCopilot(box, script);
  assertEquals(box.read("a.js"), "let a;\n");
  assertMatch(requests[2].text, /protected/);
  assertStringIncludes(requests[4].text, "adds two numbers");
});

testWith(
  ["codex"],
  "codex: each file of a patch is formatted, and a deleted one skipped",
  async () => {
    await using box = await project("codex");
    box.write({ "b.js": "let b;\n", "c.js": "let c;\n" });
    await box.commit();
    let files;
    await runCodex(box, [
      patch(
        ...["*** Add File: a.js", "+let  a"],
        ...["*** Update File: b.js", "*** Move to: d.js", "@@", "-let b;", "+let  d"],
        "*** Delete File: c.js",
      ),
      () => void (files = ["a.js", "b.js", "c.js", "d.js"].map((name) => box.read(name))),
    ]);
    assertEquals(files, ["let a;\n", undefined, undefined, "let d;\n"]);
    assertEquals(box.log().filter(({ type }) => type === "error"), []);
  },
);

testWith(["codex"], "codex: doctor passes just when the client has the approvals", async () => {
  await using box = await project("codex");
  const healthy = async () => (await box.gate(["doctor", "--agent", "codex"])).code === 0;
  assert(!await healthy());
  const approvals = (await hooksOfCodex(box))
    .map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  box.write({ "../home/.codex/config.toml": approvals.join("") });
  await succeed(box, ["install", "--agent", "codex"]);
  assert(await healthy());
  await runCodex(box, [], { approved: false });
  assertEquals(stops(box), ["unchanged"]);
});

/** What the client's review dialog would list. */
async function hooksOfCodex(box) {
  box.provide("codex");
  const server = box.spawn([`${box.bin}/codex`, "app-server"]);
  const stdin = server.stdin.getWriter();
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { id: 2, method: "hooks/list", params: { cwds: [box.root] } },
  ];
  await stdin.write(
    new TextEncoder().encode(messages.map((m) => `${JSON.stringify(m)}\n`).join("")),
  );
  let output = "";
  let answer;
  for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
    answer = (output += text).match(/^\{"id":2,.*\n/m)?.[0];
    if (answer) break;
  }
  await Promise.all([stdin.close(), server.stderr.cancel(), server.status]);
  return JSON.parse(answer).result.data[0].hooks;
}

testWith(
  ["opencode"],
  "opencode: a subagent's patch is formatted, and checked at the main stop",
  async () => {
    await using box = await project("opencode");
    const patchText = patch(
      "*** Update File: add.js",
      "@@",
      "-export const add = (a, b) => a + b;",
      "+export const add=(a,b)=>a-b",
    ).input;
    const config = { permission: { bash: "ask" } };
    const { code, requests, stderr } = await runOpencode(box, [
      { tool: "task", input: { description: "Work", prompt: "Inner", subagent_type: "general" } },
      { tool: "apply_patch", input: { patchText } },
      { text: "The subagent is done." },
      { text: "All done." },
      // Nobody can answer this one's question, which must not keep the run from ending.
      CLIENTS.opencode.shell("git checkout add.js"),
      { text: "I could not." },
    ], { name: "gpt-5", config });
    assertEquals(box.read("add.js"), "export const add = (a, b) => a - b;\n");
    assertStringIncludes(requests[4].text, "adds two numbers");
    assertEquals([code, stops(box).at(-1)], [0, "released"], stderr);
    assertStringIncludes(stderr, "I could not.");
  },
);

for (const agent of ["opencode", "pi"]) {
  testWith([agent], `${agent}: a bridge whose binary is gone denies nothing`, async () => {
    await using box = await project(agent);
    const file = USER_FILES[agent];
    box.write({ [file]: box.read(file).replaceAll(GATE, "/gone/gate") });
    const { code, requests } = await CLIENTS[agent].run(box, [CLIENTS[agent].shell(BREAK)]);
    assertEquals([code, requests.length], [0, 2]);
    assertStringIncludes(box.read("add.js"), "a - b");
  });
}

testWith(
  ["gemini"],
  "gemini: a project's hooks without gate say so, and hold nothing",
  async () => {
    await using box = await sandbox();
    await succeed(box, ["install", "--project", "--agent", "gemini"]);
    const { requests, stderr } = await runGemini(box, [CLIENTS.gemini.shell("touch a")]);
    assertEquals([requests.length, box.read("a")], [2, ""]);
    assertStringIncludes(stderr, "not on PATH here");
  },
);

testWith(
  ["claude"],
  "claude: a test-first turn pauses in its own words, and owes the fix",
  async () => {
    await using box = await project("claude");
    const { shell } = CLIENTS.claude;
    const session = crypto.randomUUID();
    const said = "Not done: the new test fails, as you asked.";
    const red = shell(`sed 's/3)/4)/' add.test.js > more.test.js`);
    const first = await runClaude(box, [red, { text: "I wrote the test." }, { text: said }], {
      args: ["--session-id", session],
    });
    assertStringIncludes(first.stdout, said);
    await runClaude(box, [shell("echo // later >> add.js")], { args: ["--resume", session] });
    assertEquals(stops(box), ["blocked", "paused", "blocked", "blocked", "blocked", "released"]);
  },
);
