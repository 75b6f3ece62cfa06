import { join } from "@std/path";
import type { Decision } from "../../model/events.ts";
import { homeFolder } from "../../system/files.ts";
import { decoded, type Fields, fieldsOf, listOf, nameOf } from "../../text/fields.ts";
import { changes, replaces, runs, writes } from "../_actions.ts";
import type { Agent, Call, Facts } from "../_agent.ts";
import { commonFacts, keepingResult, reportsFailure } from "../_dialect.ts";

const pathIn = (input: Fields) => input.file_path ?? input.path;

export const agent: Agent = {
  title: "Cursor",
  events: {
    sessionStart: "session-start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before-tool",
    postToolUse: "after-tool",
    postToolUseFailure: "after-tool",
    // The input of the edit tools is not documented, and that of this event is.
    afterFileEdit: "after-tool",
    stop: "stop",
    subagentStop: "subagent-stop",
    sessionEnd: "session-end",
  },
  actions: {
    Shell: (input) => runs(input.command, input.is_background),
    Write: (input) => writes(pathIn(input), input.content ?? input.contents),
    StrReplace: (i) => replaces(pathIn(i), i.old_string, i.new_string, i.replace_all),
    Delete: (input) => changes(pathIn(input), { deleted: true }),
  },
  readers: "Read|ReadFile|ReadLints|Grep|Glob|List|LS|SemanticSearch|WebSearch|WebFetch|" +
    "Task|TodoWrite|AskQuestion|SwitchMode",
  dropsContextOn: ["beforeSubmitPrompt", "preToolUse", "afterFileEdit"],
  interrupt: "Stop",
  read,
  reply: (decision, call) => JSON.stringify(answer(keepingResult(decision, call), call)),
  setup: {
    folder: () => join(homeFolder(), ".cursor"),
    programs: ["cursor", "cursor-agent"],
    file: { user: "hooks.json", project: ".cursor/hooks.json" },
    preamble: { version: 1 },
    tolerates: { comments: true },
    runByCursor: true,
    // Gate bounds the loop itself, and tells the person when it gives up.
    entry: ({ kind, command, seconds }) => (
      { command, timeout: seconds, ...kind === "stop" && { loop_limit: null } }
    ),
    sample: { shellTool: "Shell" },
  },
};

function read(call: Call): Facts | undefined {
  const { name, kind, raw } = call;
  if (kind === "stop" && ["aborted", "error"].includes(String(raw.status))) return undefined;
  if (raw.failure_type === "permission_denied") return undefined;
  const common = commonFacts(call);
  const input = fieldsOf(decoded(raw.tool_input));
  const facts: Facts = {
    ...common,
    sessionId: nameOf(raw.conversation_id, common.sessionId),
    subagentId: nameOf(raw.subagent_id),
    subagentType: nameOf(raw.subagent_type),
    cwd: nameOf(input.working_directory, input.cwd, common.cwd),
    launchFolder: nameOf(...listOf(raw.workspace_roots)),
    stamp: raw.tool_use_id ?? [raw.generation_id, raw.loop_count],
    toolInput: input,
    firstInTurn: raw.loop_count === 0,
  };
  if (name === "afterFileEdit") {
    return { ...facts, toolName: "Write", toolInput: raw, succeeded: true };
  }
  if (kind !== "after-tool") return facts;
  if (reportsFailure(call)) return { ...facts, succeeded: false };
  if (facts.toolName !== "Shell") return { ...facts, succeeded: true };
  const { exitCode } = fieldsOf(decoded(raw.tool_output));
  return { ...facts, succeeded: typeof exitCode === "number" ? exitCode === 0 : undefined };
}

function answer({ block, context, notice }: Decision, call?: Call): Fields {
  if (!block) return { additional_context: context };
  switch (call?.kind) {
    case "before-tool":
      return { permission: "deny", agent_message: block, user_message: notice ?? block };
    case "stop":
    case "subagent-stop":
      return { followup_message: block };
    default:
      return { continue: false, user_message: block };
  }
}
