import { join } from "@std/path";
import { homeFolder } from "../../system/files.ts";
import { type Fields, fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import { changes, replaces, runs, writes } from "../_actions.ts";
import type { Agent, Call, Facts } from "../_agent.ts";
import {
  CLAUDE_EVENTS,
  commonEntry,
  commonFacts,
  commonReply,
  disablesAllHooks,
  permissionOf,
  reportsFailure,
} from "../_dialect.ts";

const FORCE_EXIT_COMMAND = `---
description: Let the next stop through without gate's checks
argument-hint: "[reason]"
disable-model-invocation: true
---

gate's hook answers this command, so if you are reading it, gate is not running. Tell the user that
nothing was bypassed, and that \`gate doctor\` says why.
`;

const SWITCH_VARIABLE =
  /^(GATE_.*|ANVIL_(REQUIRE_VERIFICATION|FORCE_EXIT)|CLAUDE_CODE_(SIMPLE|STOP_HOOK_BLOCK_CAP))$/;
/** Values that leave gate on, and let it reach its own cap before the client's. */
const HARMLESS_SWITCH =
  /^\w+_(REQUIRE_VERIFICATION=(true|1|yes|on|)|FORCE_EXIT=(false|0|no|off|)|CAP=(0|[89]|[1-9]\d+))$/i;

/** The commonest of the keys that the client validates. */
const KEY_TYPES = {
  "model": "string",
  "outputStyle": "string",
  "apiKeyHelper": "string",
  "cleanupPeriodDays": "number",
  "disableAllHooks": "boolean",
  "includeCoAuthoredBy": "boolean",
  "env": "object",
  "statusLine": "object",
  "enabledPlugins": "object",
  "permissions": "object",
  "permissions.allow": "array",
  "permissions.ask": "array",
  "permissions.deny": "array",
};

export const agent: Agent = {
  title: "Claude Code",
  // Only the expansion proves that the person typed the command: a prompt can be scheduled.
  events: { ...CLAUDE_EVENTS, UserPromptExpansion: "force-exit" },
  actions: {
    Bash: (input) => runs(input.command, input.run_in_background),
    Monitor: (input) => runs(input.command, true),
    Write: (input) => writes(input.file_path, input.content),
    Edit: (i) => replaces(i.file_path, i.old_string, i.new_string, i.replace_all),
    MultiEdit: (input) => changes(input.file_path),
    NotebookEdit: (input) => changes(input.notebook_path),
  },
  readers: "Read|Glob|Grep|LSP|WebFetch|WebSearch|ToolSearch|ListMcpResourcesTool|" +
    "ReadMcpResourceTool|McpTaskCheck|Agent|Task|Workflow|Skill|SendMessage|" +
    "ListAgents|TaskCreate|TaskGet|TaskList|TaskUpdate|TaskOutput|TaskStop|TodoWrite|" +
    "CronCreate|CronDelete|CronList|ScheduleWakeup|EnterPlanMode|EnterWorktree|" +
    "ExitPlanMode|ExitWorktree|AskUserQuestion|ReportFindings|StructuredOutput",
  canAsk: true,
  interrupt: "Esc",
  read,
  reply(decision, call) {
    const text = JSON.stringify(commonReply(decision, call, permissionOf(decision, call)));
    return text === "{}" ? "" : text;
  },
  setup: {
    folder: () => Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeFolder(), ".claude"),
    programs: ["claude"],
    file: { user: "settings.json", project: ".claude/settings.json" },
    tolerates: { byteOrderMark: true },
    watched: ["CronCreate", "ScheduleWakeup"],
    runByCursor: true,
    entry: (hook) =>
      commonEntry(
        hook.kind === "force-exit" ? { ...hook, matcher: "force-exit" } : hook,
        hook.kind === "stop" ? { statusMessage: "gate is checking the changes" } : {},
      ),
    forceExitCommand: {
      file: { user: "commands/force-exit.md", project: ".claude/commands/force-exit.md" },
      text: FORCE_EXIT_COMMAND,
    },
    otherFiles: { user: [], project: [".claude/settings.local.json"] },
    silencers: (settings) => [...disablesAllHooks(settings), ...switchesIn(settings.env)],
    faults,
    sample: { shellTool: "Bash", launchVariable: "CLAUDE_PROJECT_DIR" },
  },
};

function read(call: Call): Facts | undefined {
  const { kind, raw } = call;
  const facts = { ...commonFacts(call), launchFolder: Deno.env.get("CLAUDE_PROJECT_DIR") };
  switch (kind) {
    case "prompt":
      return { ...facts, automatic: facts.text?.trimStart().startsWith("<task-notification>") };
    case "force-exit":
      if (raw.command_name !== "force-exit") return undefined;
      return { ...facts, text: textOf(raw.command_args) };
    case "after-tool": {
      const response = fieldsOf(raw.tool_response);
      const original = response.type === "create"
        ? null
        : textOf(response.originalFile, response.original_file);
      // The last is set for an exit code that the client excuses, such as that of `grep`.
      const unclear = response.backgroundTaskId || response.interrupted ||
        response.returnCodeInterpretation;
      return { ...facts, original, succeeded: unclear ? undefined : !reportsFailure(call) };
    }
    case "stop": {
      const waiting = listOf(raw.background_tasks).map(fieldsOf)
        .some(({ type, status = "running" }) => type === "subagent" && status === "running");
      const premature = waiting || raw.permission_mode === "plan";
      return { ...facts, premature, firstInTurn: !raw.stop_hook_active };
    }
    case "subagent-stop": {
      // A compaction ends with this event too.
      if (raw.agent_type === "") return undefined;
      const transcript = nameOf(raw.agent_transcript_path);
      if (!transcript) return facts;
      const readUsage = async () =>
        await (await import("../transcript_usage.ts")).readClaudeUsage(transcript) ??
          facts.readUsage?.();
      return { ...facts, readUsage };
    }
    default:
      return facts;
  }
}

function switchesIn(env: unknown): string[] {
  return Object.entries(fieldsOf(env))
    .filter(([name, value]) =>
      SWITCH_VARIABLE.test(name) && !HARMLESS_SWITCH.test(`${name}=${value}`)
    )
    .map(([name, value]) => `"${name}": ${JSON.stringify(value)}`);
}

function faults(settings: Fields): string[] {
  return Object.entries(KEY_TYPES).flatMap(([key, expected]) => {
    const value = key.split(".").reduce<unknown>((at, part) => fieldsOf(at)[part], settings);
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    return [expected, "undefined"].includes(type) ? [] : `"${key}" must be of type ${expected}`;
  });
}
