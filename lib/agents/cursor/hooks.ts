import type { Decision } from "../../model/events.ts";
import { readRecord, writeRecord } from "../../state/records.ts";
import { openSession } from "../../state/session.ts";
import { decoded, type Fields, fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { commonFacts, reportsFailure } from "../common/dialect.ts";
import { changes, replaces, runs, writes } from "../common/tool_actions.ts";

const fileIn = (input: Fields) => input.file_path ?? input.path;

export const adapter: Adapter = {
  title: "Cursor",
  events: {
    sessionStart: "session-start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before-tool",
    postToolUse: "after-tool",
    postToolUseFailure: "after-tool",
    // The input of the edit tools is not documented, and that of this event is.
    afterFileEdit: "after-tool",
    // Only this event has the model's message, which is kept for the stop.
    afterAgentResponse: "notification",
    stop: "stop",
    subagentStop: "subagent-stop",
    sessionEnd: "session-end",
  },
  actions: {
    Shell: (input) => runs(input.command, input.is_background),
    Write: (input) => writes(fileIn(input), input.content ?? input.contents),
    StrReplace: (i) => replaces(fileIn(i), i.old_string, i.new_string, i.replace_all),
    Delete: (input) => changes(fileIn(input), { deleted: true }),
  },
  readers: "Read|ReadFile|ReadLints|Grep|Glob|List|LS|SemanticSearch|WebSearch|WebFetch|" +
    "Task|TodoWrite|AskQuestion|SwitchMode",
  dropsContextOn: ["beforeSubmitPrompt", "preToolUse", "afterFileEdit"],
  interrupt: "Stop",
  read,
  reply: (decision, call) => JSON.stringify(replyFields(decision, call)),
};

function read(call: HookCall): PayloadFacts | undefined {
  const { name, kind, raw } = call;
  if (kind === "stop" && ["aborted", "error"].includes(String(raw.status))) return undefined;
  if (raw.failure_type === "permission_denied") return undefined;
  if (name === "afterAgentResponse") return void keepResponse(call);
  const common = commonFacts(call);
  const input = fieldsOf(decoded(raw.tool_input));
  const facts: PayloadFacts = {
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
  if (kind === "stop") return { ...facts, text: keptResponse(call) };
  if (name === "afterFileEdit") {
    return { ...facts, toolName: "Write", toolInput: raw, succeeded: true };
  }
  if (kind !== "after-tool") return facts;
  if (reportsFailure(call)) return { ...facts, succeeded: false };
  if (facts.toolName !== "Shell") return { ...facts, succeeded: true };
  const { exitCode } = fieldsOf(decoded(raw.tool_output));
  return { ...facts, succeeded: typeof exitCode === "number" ? exitCode === 0 : undefined };
}

const responseFile = ({ raw }: HookCall) =>
  openSession(nameOf(raw.conversation_id), "/").path("response.json");

function keepResponse(call: HookCall): void {
  const { generation_id, text } = call.raw;
  if (!call.dryRun) writeRecord(responseFile(call), { generation_id, text });
}

function keptResponse(call: HookCall): string | undefined {
  const { generation_id, text } = readRecord<Fields>(responseFile(call)) ?? {};
  return generation_id === call.raw.generation_id ? textOf(text) : undefined;
}

function replyFields({ block, context, notice }: Decision, call?: HookCall): Fields {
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
