import { assertEquals } from "@std/assert";
import { readSettings } from "../../../lib/agents/setup/_settings_file.ts";

export const USER_FILES = {
  claude: "../home/.claude/settings.json",
  copilot: "../home/.copilot/hooks/gate.json",
  codex: "../home/.codex/hooks.json",
  gemini: "../home/.gemini/settings.json",
  cursor: "../home/.cursor/hooks.json",
  opencode: "../home/.config/opencode/plugins/gate.js",
  pi: "../home/.pi/agent/extensions/gate.js",
  qwen: "../home/.qwen/settings.json",
};
export const PROJECT_FILES = {
  claude: ".claude/settings.json",
  copilot: ".github/hooks/hooks.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  cursor: ".cursor/hooks.json",
  opencode: ".opencode/plugins/gate.js",
  pi: ".pi/extensions/gate.js",
  qwen: ".qwen/settings.json",
};
export const BEFORE_TOOL = {
  claude: "PreToolUse",
  copilot: "preToolUse",
  codex: "PreToolUse",
  gemini: "BeforeTool",
  cursor: "preToolUse",
  opencode: "tool.execute.before",
  pi: "tool_call",
  qwen: "PreToolUse",
};
export const EVERY_AGENT = ["--agent", Object.keys(USER_FILES).join(",")];

/** Runs a command of gate's that has to succeed, and gives what it printed. */
export async function succeed(box, args, options) {
  const { code, stdout, stderr } = await box.gate(args, options);
  assertEquals({ code, stderr }, { code: 0, stderr: "" }, stdout);
  return stdout;
}

/** The last hook for an event that an agent would wait for, with its group's matcher. */
export function hookIn(box, file, event) {
  const { hooks, ...entry } = readSettings(box.path(file)).hooks[event].findLast(({ hooks }) =>
    !hooks?.[0].async
  );
  const hook = { ...entry, ...hooks?.at(-1) };
  return { ...hook, command: hook.bash ?? hook.command };
}

/** Calls that hook as its agent would, and gives the reply. No opinion is `{}`. */
export async function callHook(box, file, event, payload, options) {
  const command = ["/bin/sh", "-c", hookIn(box, file, event).command];
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  const { code, stdout, stderr } = await box.run(command, { input, ...options });
  assertEquals({ code, stderr }, { code: 0, stderr: "" });
  return JSON.parse(stdout.trim().split("\n").at(-1) || "{}");
}
