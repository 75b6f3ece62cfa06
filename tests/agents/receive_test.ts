import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import {
  BEFORE_TOOL,
  callHook,
  EVERY_AGENT,
  hookIn,
  PROJECT_FILES,
  succeed,
  USER_FILES,
} from "../support/clients/registered.ts";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const BROKEN = { "add.js": "export const add = (a, b) => a - b;\n" };
const PUSH = { command: "git push origin main" };
const stops = (box) => box.log().filter(({ type }) => type === "stop").map((e) => e.outcome);

/** Payloads of the two clients that cannot be run here, shaped as their documentation has them. */
const cursor = (box, hook_event_name, fields) => ({
  hook_event_name,
  conversation_id: "c1",
  generation_id: "g1",
  cursor_version: "3.7.21",
  workspace_roots: [box.root],
  ...fields,
});
const vscode = (box, hookEventName, fields) => (
  { hookEventName, sessionId: "v1", timestamp: new Date().toISOString(), cwd: box.root, ...fields }
);

async function installed(files, options) {
  const box = await sandbox(files, options);
  await succeed(box, ["install", ...EVERY_AGENT]);
  return box;
}

Deno.test("what gate does not know gets no opinion, and is logged", async () => {
  await using box = await sandbox({ ...nodeProject(), ...BROKEN });
  const calls = [
    [[], "{}"],
    [["aider", "Stop"], "{}"],
    [["claude", "Future"], '{"hook_event_name":"Stop"}'],
    [["claude", "Stop"], '{"hook_event_name":"Future"}'],
    [["claude", "Stop", "--future"], "{}"],
    [["claude", "PreToolUse"], '{"tool_name":"Bash","tool_input":{"command":7}}'],
    [["copilot"], '{"sessionId":"s"}'],
    [["copilot", "preToolUse"], "{}"],
    [["codex", "Stop"], "[]"],
    [["gemini", "toString"], "{}"],
    [["cursor", "preToolUse"], "null"],
  ];
  for (const [args, input] of calls) {
    assertMatch(await succeed(box, ["hook", ...args], { input }), /^(\{\}\n)?$/, args.join(" "));
  }
  assertEquals(box.log().filter(({ type }) => type === "error").length, calls.length);
  assertEquals(runs(box), []);
});

Deno.test("an unknown tool, an unknown field or unreadable input is denied by no agent", async () => {
  await using box = await installed();
  for (const [agent, file] of Object.entries(USER_FILES)) {
    const call = (payload) => callHook(box, file, BEFORE_TOOL[agent], payload);
    assertEquals(await call({ tool_name: "teleport", tool_input: [1], future: {} }), {});
    for (const input of ["", '{"tool_name":']) {
      const { systemMessage: _, notice: _notice, ...reply } = await call(input);
      assertEquals(reply, {}, agent);
    }
  }
});

Deno.test("a payload piped in by hand needs the event's name and nothing else", async () => {
  await using box = await sandbox({ ...nodeProject(), ...BROKEN });
  for (const [args, input] of [[[], '{"hook_event_name":"Stop"}'], [["Stop"], "{}"]]) {
    const reply = JSON.parse(await succeed(box, ["hook", "claude", ...args], { input }));
    assertStringIncludes(reply.reason, "Tests failing");
  }
});

Deno.test("a stop that two registrations deliver together is judged once, each time", async () => {
  await using box = await installed(nodeProject());
  Deno.symlinkSync(box.gateCommand[0], `${box.bin}/gate`);
  await succeed(box, ["install", "--project"]);
  box.write(BROKEN);
  const payload = { session_id: "s", turn_id: "t", cwd: box.root, stop_hook_active: true };
  for (let round = 1; round <= 2; round++) {
    const replies = await Promise.all(
      [USER_FILES.codex, PROJECT_FILES.codex].map((file) => callHook(box, file, "Stop", payload)),
    );
    assertEquals(replies.flatMap(({ decision }) => decision ?? []), ["block"]);
  }
  assertEquals(stops(box), ["blocked", "blocked"]);
});

Deno.test("tool calls that share a timestamp are each judged", async () => {
  await using box = await installed();
  const base = { session_id: "s", cwd: box.root, tool_name: "Bash" };
  const viaClaude = (tool_input) =>
    callHook(box, USER_FILES.claude, "PreToolUse", {
      ...base,
      tool_input,
      hook_event_name: "PreToolUse",
      timestamp: new Date(1000).toISOString(),
    }, { env: { COPILOT_CLI: "1" } });
  const direct = (toolArgs) =>
    callHook(
      box,
      USER_FILES.copilot,
      "preToolUse",
      { sessionId: "s", cwd: box.root, timestamp: 1000, toolName: "bash", toolArgs },
    );
  assertEquals(await direct({ command: "ls" }), {});
  assertEquals((await viaClaude(PUSH)).permissionDecision, "deny");
  assertEquals(await direct(PUSH), {});
  assertEquals((await direct(PUSH)).permissionDecision, "deny");
});

Deno.test("Cursor is guarded, formatted and held, through its own or Claude's settings", async () => {
  await using box = await installed({ ...nodeProject(), ".prettierrc": "{}" });
  box.linkPackages(["prettier"]);
  const send = (event, fields) =>
    callHook(box, USER_FILES.cursor, event, cursor(box, event, fields), { cwd: "../home/.cursor" });
  assertEquals(await send("beforeSubmitPrompt", { prompt: "Go" }), {});

  // Cursor gives the payload as a here-document after the command.
  for (
    const [file, event] of [[USER_FILES.cursor, "preToolUse"], [USER_FILES.claude, "PreToolUse"]]
  ) {
    const call = { tool_name: "Shell", tool_input: PUSH, tool_use_id: event, cwd: "" };
    const payload = JSON.stringify(cursor(box, "preToolUse", call));
    const script = `${hookIn(box, file, event).command} <<'END'\n${payload}\nEND`;
    const reply = JSON.parse(await box.sh(script, { cwd: "../home" }));
    assertEquals(reply.permission, "deny");
    assertStringIncludes(reply.user_message, "main");
    assertEquals(reply.user_message, reply.agent_message);
  }

  box.write({ "add.js": "export const add=(a,b)=>a-b" });
  assertEquals(await send("afterFileEdit", { file_path: box.path("add.js"), edits: [] }), {});
  assertEquals(box.read("add.js"), BROKEN["add.js"]);
  const write = { tool_name: "Write", tool_input: { file_path: box.path("add.js") } };
  assertStringIncludes((await send("postToolUse", write)).additional_context, "add.js");

  assertEquals(await send("stop", { status: "aborted", loop_count: 0 }), {});
  const { followup_message } = await send("stop", { status: "completed", loop_count: 0 });
  assertStringIncludes(followup_message, "Tests failing");
  const dropped = await send("beforeSubmitPrompt", { prompt: "gate force-exit flaky" });
  assertEquals(dropped.continue, false);
  assertEquals(await send("stop", { status: "completed", loop_count: 1 }), {});
  assertEquals(stops(box), ["blocked", "bypassed"]);
});

Deno.test("a Cursor subagent's edit is checked at the stop of the chat that began it", async () => {
  for (const namesParent of [false, true]) {
    await using box = await installed(nodeProject());
    const send = (conversation_id, event, fields) =>
      callHook(box, USER_FILES.cursor, event, cursor(box, event, { conversation_id, ...fields }));
    const task = (id) => send(id, "preToolUse", { tool_name: "Task", tool_use_id: `${id}\ncall` });
    for (const chat of ["parent", "other"]) {
      await send(chat, "beforeSubmitPrompt", { prompt: "Go" });
    }
    await task("parent");
    if (namesParent) await task("other");
    const link = namesParent && { parent_tool_call_id: "parent\ncall" };
    await send("child", "preToolUse", { tool_name: "Task", tool_use_id: "nested", ...link });
    const write = { tool_name: "Write", tool_input: { file_path: box.path("add.js") } };
    await send("grandchild", "preToolUse", write);
    box.write(BROKEN);
    await send("grandchild", "postToolUse", write);
    assertEquals(await send("other", "stop", { loop_count: 0 }), {});
    const { followup_message } = await send("parent", "stop", { loop_count: 0 });
    assertStringIncludes(followup_message, "adds two numbers");
  }
});

Deno.test("Cursor's stop has the response of its own generation", async () => {
  await using box = await installed({
    ".gate/config.jsonc": { hooks: { Stop: [{ script: "keep.sh" }] } },
    "keep.sh": `#!/bin/sh\ncat > ../stop.json; echo '{"decision":"approve"}'`,
  });
  const send = (event, fields) =>
    callHook(box, USER_FILES.cursor, event, cursor(box, event, fields));
  assertEquals(await send("afterAgentResponse", { text: "Not done." }), {});
  for (const [generation_id, expected] of [["g1", "Not done."], ["g2", ""]]) {
    box.write({ "a.js": generation_id });
    await send("stop", { generation_id });
    assertEquals(JSON.parse(box.read("../stop.json")).reason, expected);
  }
});

Deno.test("VS Code is answered in its own format, and once, through others' settings", async () => {
  await using box = await installed({ ...nodeProject(), ".prettierrc": "{}" });
  box.linkPackages(["prettier"]);
  const push = { tool_name: "run_in_terminal", tool_input: PUSH, tool_use_id: "t1" };
  const denial = await callHook(
    box,
    USER_FILES.copilot,
    "preToolUse",
    vscode(box, "PreToolUse", push),
  );
  assertEquals(denial.hookSpecificOutput.permissionDecision, "deny");

  box.write({ "add.js": "export const add=(a,b)=>a-b" });
  const replacements = [{ filePath: box.path("add.js"), oldString: "+", newString: "-" }];
  const edit = { tool_name: "multi_replace_string_in_file", tool_input: { replacements } };
  await callHook(box, USER_FILES.copilot, "postToolUse", vscode(box, "PostToolUse", edit));
  assertEquals(box.read("add.js"), BROKEN["add.js"]);

  const stop = vscode(box, "Stop", { stop_hook_active: false });
  const { hookSpecificOutput: held } = await callHook(box, USER_FILES.claude, "Stop", stop);
  assertEquals([held.hookEventName, held.decision], ["Stop", "block"]);
  assert(held.reason.includes("Tests failing"));
  assertEquals(await callHook(box, USER_FILES.copilot, "agentStop", stop), {});
  assertEquals(stops(box), ["blocked"]);
});

Deno.test("in VS Code, neither a subagent's task nor a terminal's notice begins a turn", async () => {
  await using box = await installed(nodeProject({ test: "grep -q 'a + b' add.js" }));
  const send = (event, fields) =>
    callHook(box, USER_FILES.claude, event, vscode(box, event, fields));
  const write = { tool_name: "create_file", tool_input: { filePath: box.path("add.js") } };
  await send("UserPromptSubmit", { prompt: "Go" });
  await send("PreToolUse", write);
  box.write(BROKEN);
  await send("PostToolUse", write);
  for (let round = 0; round < 4; round++) {
    await send("Stop");
    await send("PreToolUse", { tool_name: "runSubagent", tool_input: { prompt: "Find it.\n" } });
    await send("UserPromptSubmit", { prompt: "Find it." });
    await send("UserPromptSubmit", { prompt: "[Terminal a1 notification: command completed]" });
  }
  assertEquals(stops(box), ["blocked", "blocked", "blocked", "released"]);
});

Deno.test("a warning before a tool reaches Gemini's model after it", async () => {
  await using box = await installed({
    ".gate/config.jsonc": { gates: { "protected-push": "warning" } },
  });
  const call = { session_id: "s", cwd: box.root, tool_name: "run_shell_command", tool_input: PUSH };
  const before = await callHook(box, USER_FILES.gemini, "BeforeTool", call);
  assertEquals([before.decision, before.hookSpecificOutput], [undefined, undefined]);
  const after = () => callHook(box, USER_FILES.gemini, "AfterTool", call);
  assertStringIncludes((await after()).hookSpecificOutput.additionalContext, "main");
  assertEquals(await after(), {});
});

Deno.test("in Gemini's sandbox, stops are blocked and counted in the cache folder", async () => {
  await using box = await installed(nodeProject({ test: "grep -q 'a + b' add.js" }));
  await box.sh("rm -r ~/.local && touch ~/.local");
  box.write(BROKEN);
  const options = { env: { SANDBOX: "sandbox-exec" } };
  const payload = { session_id: "s", cwd: box.root };
  const stop = async () =>
    (await callHook(box, USER_FILES.gemini, "AfterAgent", payload, options)).decision;
  const decisions = [await stop(), await stop(), await stop(), await stop()];
  assertEquals(decisions, ["block", "block", "block", undefined]);
  assertEquals(Deno.readLinkSync(`${box.home}/.cache/gate/trusted`), `${box.state}/trusted`);
});
