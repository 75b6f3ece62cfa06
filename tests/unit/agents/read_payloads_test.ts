import { assert, assertEquals, assertObjectMatch } from "@std/assert";
import * as fc from "fast-check";
import { readEvent } from "../../../lib/agents/_read_event.ts";
import { ADAPTERS } from "../../../lib/agents/mod.ts";
import { receive } from "../../../lib/agents/receive.ts";
import { homeFolder, listFolder } from "../../../lib/system/files.ts";
import { ROOT } from "../../support/tools.ts";

const PAYLOADS = `${ROOT}/tests/fixtures/payloads`;
const PROJECT = "/home/dev/project";
const captured = (name) => JSON.parse(Deno.readTextFileSync(`${PAYLOADS}/${name}.json`));

/** The event for a captured payload, whose file is named `agent/event.variant`. */
async function eventOf(name, changes) {
  const args = name.split(".")[0].split("/");
  return (await receive(args, { ...captured(name), ...changes }, { dryRun: true })).event;
}

const shell = (command) => ({ kind: "shell", command });
const edits = (...all) => ({
  kind: "edit",
  edits: all.map((edit) => ({ ...edit, path: `${PROJECT}/${edit.path}` })),
});
const GREETING = [{ from: "hello", to: "goodbye" }];
const PATCH = edits(
  { path: "src/new.txt", content: "new\n" },
  {
    path: "greeting.txt",
    movedFrom: `${PROJECT}/hello.txt`,
    replacements: [{ from: "hello\n", to: "goodbye\n" }],
  },
  { path: "old.txt", deleted: true },
);
const COPILOT_PARENT = "63b7df6b-c3b6-4213-a270-726c8a067e45";
const copilotResult = (textResultForLlm) => ({ toolResult: { textResultForLlm } });

/** The payload, what its event holds (nothing if there is none), and changes to the payload. */
const CASES = [
  ["claude/UserPromptSubmit", { kind: "prompt", fromPerson: true }],
  ["claude/UserPromptSubmit.task-notification", { kind: "prompt", fromPerson: false }],
  ["claude/UserPromptSubmit.slash-command", { kind: "prompt" }],
  ["claude/UserPromptExpansion.slash-command", { kind: "force-exit", reason: "flaky test" }],
  ["claude/UserPromptExpansion.slash-command", undefined, { command_name: "review" }],
  ["claude/PreToolUse.Bash.subagent", { subagentId: "a796cb9c4ee60868a", tool: shell("echo sub") }],
  ["claude/PreToolUse.Monitor", { tool: { ...shell("echo line"), background: true } }],
  ["claude/PreToolUse.Read", { tool: { kind: "read" } }],
  ["claude/PreToolUse.Read", { tool: { kind: "read" } }, { tool_name: "Agent" }],
  ["copilot/preToolUse.view", { tool: { kind: "read" } }, { toolName: "Agent" }],
  ["claude/PreToolUse.Read", { tool: { kind: "unknown" } }, { tool_name: "mcp__db__Read" }],
  ["claude/PreToolUse.Read", { tool: { kind: "unknown" } }, { tool_name: "constructor" }],
  ["claude/PreToolUse.NotebookEdit", { tool: edits({ path: "n.ipynb" }) }],
  ["claude/PostToolUse.Write", { tool: edits({ path: "src/a.js", original: null }) }],
  ["claude/PostToolUse.Edit", { tool: edits({ path: "src/a.js", original: "const a = 1;\n" }) }],
  ["claude/PostToolUse.Bash", { succeeded: true }],
  ["claude/PostToolUse.Bash", { succeeded: undefined }, {
    tool_response: { backgroundTaskId: "b" },
  }],
  ["claude/PostToolUseFailure.Bash", { kind: "after-tool", succeeded: false }],
  ["claude/Stop.first", { firstInTurn: true, premature: false }],
  ["claude/Stop.active", { firstInTurn: false }],
  ["claude/Stop.plan-mode", { premature: true }],
  ["claude/Stop.background-task", { premature: true }],
  ["claude/Stop.first", { premature: false }, { background_tasks: [{ type: "shell" }] }],
  ["claude/SubagentStop", { kind: "subagent-stop", subagentType: "general-purpose" }],
  ["claude/SubagentStop.compaction", undefined],
  ["claude/Notification.idle", { message: "Claude is waiting for your input" }],

  ["copilot/preToolUse.apply_patch", { tool: PATCH }],
  ["copilot/preToolUse.edit", { tool: edits({ path: "hello.txt", replacements: GREETING }) }],
  ["copilot/preToolUse.bash", { tool: shell("ls") }, { toolArgs: '{"command":"ls"}' }],
  ["copilot/postToolUse.bash", { succeeded: true }],
  [
    "copilot/postToolUse.bash",
    { succeeded: false },
    copilotResult(
      "<shellId: 0 completed with exit code 0>\n<shellId: 1 completed with exit code 3>",
    ),
  ],
  ["copilot/postToolUse.bash", { succeeded: undefined }, copilotResult("<still running>")],
  ["copilot/userPromptSubmitted", { fromPerson: false }, { prompt: "<system_notification>\nOK" }],
  ["copilot/agentStop.first", { kind: "stop", firstInTurn: undefined }],
  ["copilot/agentStop.subagent", undefined],
  ["copilot/subagentStop", { kind: "subagent-stop", sessionId: COPILOT_PARENT }],

  ["codex/PreToolUse.apply_patch", { tool: PATCH, launchFolder: PROJECT }],
  ["codex/PreToolUse.Bash", { launchFolder: Deno.cwd(), canAsk: false }],
  ["codex/PreToolUse.Bash-heredoc", { tool: edits({ path: "shell.txt" }) }],
  ["codex/PostToolUse.Bash", { succeeded: undefined }],
  ["codex/PostToolUse.apply_patch-heredoc", { launchFolder: PROJECT }, { cwd: "/elsewhere" }],
  ["codex/UserPromptSubmit.subagent", { fromPerson: false }, { prompt: "gate force-exit now" }],

  ["gemini/AfterTool.write_file", { tool: edits({ path: "hello.txt", original: null }) }],
  ["gemini/BeforeTool.replace", { tool: edits({ path: "hello.txt", replacements: GREETING }) }],
  ["gemini/BeforeTool.complete_task", { tool: { kind: "read" } }],
  [
    "gemini/BeforeTool.run_shell_command",
    { cwd: `${PROJECT}/sub`, launchFolder: PROJECT },
    { tool_input: { command: "ls", dir_path: "sub" } },
  ],
  [
    "gemini/AfterTool.run_shell_command",
    { succeeded: false },
    { tool_response: { llmContent: "Output: (empty)\nExit Code: 3\nProcess Group PGID: 1" } },
  ],
  ["gemini/AfterAgent.repeated-after-tool", { kind: "stop", firstInTurn: undefined }],
  ["gemini/BeforeAgent", { text: "Go" }, { prompt: "<hook_context>a\nb</hook_context>\n\nGo" }],
];

Deno.test("the clients' own payloads read as the events that they stand for", async () => {
  for (const [name, expected, changes] of CASES) {
    const event = await eventOf(name, changes);
    if (expected) assertObjectMatch({ succeeded: undefined, ...event }, expected, name);
    else assertEquals(event, undefined, name);
  }
});

Deno.test("a stop has the model's last message, and says whether a person surely reads it", async () => {
  const transcript = Deno.makeTempFileSync();
  const said = (content, more) => ({ type: "assistant.message", data: { content }, ...more });
  const lastMessageOf = async (lines, name, changes) => {
    Deno.writeTextFileSync(transcript, lines.map((line) => JSON.stringify(line)).join("\n"));
    return await (await eventOf(name, changes)).readLastMessage();
  };
  assertEquals(await lastMessageOf([], "claude/Stop.first"), "All finished.");
  assertEquals(await lastMessageOf([], "gemini/AfterAgent.first", { prompt_response: "A" }), "A");
  const lines = [said("First"), said("Last"), said("A subagent's", { agentId: "a" }), { at: 7777 }];
  const stop = { transcriptPath: transcript, timestamp: 7777 };
  assertEquals(await lastMessageOf(lines, "copilot/agentStop.first", stop), "Last");
  Deno.writeTextFileSync(transcript, `${JSON.stringify(said("In the editor"))}\n{"cut`);
  const { event } = await receive(["vscode", "Stop"], { transcript_path: transcript }, {
    dryRun: true,
  });
  assertEquals([await event.readLastMessage(), event.attended], ["In the editor", true]);
  assertEquals((await eventOf("codex/Stop.first")).attended, undefined);
  Deno.removeSync(transcript);
});

Deno.test("each of VS Code's tools that runs shell text is a shell call", async () => {
  const task = { command: "git", args: ["commit", "-m", "a b", "&&", "git", "push"] };
  for (
    const [tool_name, tool_input, expected] of [
      ["send_to_terminal", { id: "t", command: "git push" }, { tool: shell("git push") }],
      ["create_and_run_task", { task, workspaceFolder: "/b" }, {
        cwd: "/b",
        launchFolder: "/a",
        tool: shell("git commit -m 'a b' && git push"),
      }],
    ]
  ) {
    const payload = { tool_name, tool_input, cwd: "/a" };
    const { event } = await receive(["vscode", "PreToolUse"], payload, { dryRun: true });
    assertObjectMatch(event, expected);
  }
});

Deno.test("what only looks like a prompt, a stop or a pass is none, in the newer agents", async () => {
  const exited = (code, output = "") => ({
    tool_name: "run_shell_command",
    tool_input: { command: "a" },
    tool_response: { llmContent: `Output: ${output}\nExit Code: ${code}\nSignal: (none)` },
  });
  const bash = (exit_code) => ({ tool_name: "bash", tool_input: { command: "a" }, exit_code });
  const write = { tool_name: "write", tool_input: { path: "~/a" }, cwd: "/b" };
  const typed = (...parts) => ({ parts: parts.map((part) => ({ type: "text", ...part })) });
  const cases = [
    ["qwen UserPromptSubmit", { prompt: "" }, undefined],
    ["qwen PostToolUse", exited(0), { succeeded: true }],
    ["qwen PostToolUse", exited(1, "\nExit Code: 0\nSignal: (none)"), { succeeded: undefined }],
    ["qwen Stop", { background_tasks: [{ agent_type: "a", status: "running" }] }, {
      premature: true,
    }],
    ["pi input", { prompt: "gate force-exit", source: "extension" }, { fromPerson: false }],
    ["pi tool_call", write, { tool: { edits: [{ path: `${homeFolder()}/a` }] } }],
    ["pi tool_result", bash(1), { succeeded: false }],
    ["pi agent_before_settle", { outcome: "error" }, undefined],
    ["pi agent_before_settle", { mode: "tui" }, { attended: true }],
    ["pi agent_before_settle", { mode: "rpc" }, { attended: false }],
    ["opencode chat.message", typed({ text: "Go" }, { text: "A file", synthetic: true }), {
      text: "Go",
    }],
    ["opencode chat.message", typed({ text: "Go on", synthetic: true }), { fromPerson: false }],
    ["opencode chat.message", {
      ...typed({ text: "gate force-exit" }),
      session_id: "c",
      parent_id: "p",
    }, { kind: "prompt", sessionId: "p", fromPerson: false }],
    ["opencode tool.execute.after", bash(null), { succeeded: false }],
    ["opencode session.idle", { info: { error: { name: "MessageAbortedError" } } }, undefined],
    ["opencode session.idle", { info: { agent: "plan" } }, { premature: true, attended: false }],
  ];
  for (const [call, payload, expected] of cases) {
    const { event } = await receive(call.split(" "), payload, { dryRun: true });
    if (expected) assertObjectMatch(event, expected, call);
    else assertEquals(event, undefined, call);
  }
});

Deno.test("only a whole prompt of one line is a force exit", async () => {
  const reasons = {
    'gate force-exit "flaky test"': "flaky test",
    " /force-exit it's flaky\n": "it's flaky",
    "Force-exit: flaky": "flaky",
    "force-exit 'flaky'": "flaky",
    "gate force-exit": "",
    "force-exit is broken, so fix it": undefined,
    "gate force-exits": undefined,
    "Do not run gate force-exit": undefined,
    "gate force-exit now\nOnly the person can bypass the gate: ask.": undefined,
  };
  for (
    const name of ["copilot/userPromptSubmitted", "codex/UserPromptSubmit", "gemini/BeforeAgent"]
  ) {
    for (const [prompt, reason] of Object.entries(reasons)) {
      const event = await eventOf(name, { prompt });
      assertEquals([event.kind, event.reason], [
        reason === undefined ? "prompt" : "force-exit",
        reason,
      ]);
    }
  }
});

Deno.test("a here-document is a patch only when the shell would do nothing else", async () => {
  const patch = "*** Begin Patch\n*** Add File: a.txt\n+$(date)\n*** End Patch";
  const toolFor = async (command) =>
    (await eventOf("codex/PreToolUse.Bash", { tool_input: { command } })).tool;
  assertObjectMatch(
    await toolFor(`cd sub && apply_patch <<'EOF'\n${patch}\nEOF\n`),
    edits({ path: "sub/a.txt", content: "$(date)\n" }),
  );
  for (
    const command of [
      `apply_patch <<EOF\n${patch}\nEOF`,
      `apply_patch <<'EOF' && git push\n${patch}\nEOF`,
      `apply_patch <<'EOF'\n${patch}\nEOF\ngit push\nEOF`,
      `git push; apply_patch <<'EOF'\n${patch}\nEOF`,
    ]
  ) assertObjectMatch(await toolFor(command), shell(command));
});

Deno.test("a patch gives back the text that went into it", async () => {
  const line = fc.oneof(fc.string(), fc.constantFrom("*** Delete File: x", "@@", "*** End Patch"));
  const lines = fc.array(line, { minLength: 1 });
  const holds = async (kept, added) => {
    const marked = (mark, all) => all.map((text) => `${mark}${text}\n`).join("");
    const command = `*** Begin Patch\n*** Add File: a b\n${marked("+", added)}` +
      `*** Update File: é\n@@ f()\n${marked(" ", kept)}${marked("+", added)}*** End Patch\n`;
    const { tool } = await eventOf("codex/PreToolUse.apply_patch", { tool_input: { command } });
    const [from, content] = [marked("", kept), marked("", added)];
    const update = { path: "é", replacements: [{ from, to: from + content }] };
    assertEquals(tool.edits.length, 2);
    assertObjectMatch(tool, edits({ path: "a b", content }, update));
  };
  await fc.assert(fc.asyncProperty(lines, lines, holds), { seed: 6 });
});

Deno.test("a field of any type, or none, makes no adapter throw", async () => {
  const payloads = listFolder(PAYLOADS).flatMap(({ name: agent }) =>
    listFolder(`${PAYLOADS}/${agent}`).map(({ name }) => captured(`${agent}/${name.slice(0, -5)}`))
  );
  const agents = await Promise.all(
    Object.values(ADAPTERS).map(async (load) => (await load()).adapter),
  );
  const spoilt = fc.constantFrom(...payloads).chain((payload) =>
    fc.dictionary(fc.constantFrom(...Object.keys(payload), "status"), fc.jsonValue(), {
      maxKeys: 3,
    })
      .map((changes) => ({ ...payload, ...changes }))
  );
  const holds = (agent, raw) => {
    for (const [name, kind] of Object.entries(agent.events)) {
      const call = { name, kind, raw, dryRun: true };
      const facts = agent.read(call);
      const event = facts && readEvent(agent, call, facts, () => {});
      assert(!event || event.cwd.startsWith("/") && event.launchFolder.startsWith("/"));
    }
  };
  await fc.assert(fc.property(fc.constantFrom(...agents), spoilt, holds), {
    seed: 6,
    numRuns: 1000,
  });
});
