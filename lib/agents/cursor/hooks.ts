import type { Decision } from "../../model/events.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { openSession } from "../../state/session.ts";
import { decoded, type Fields, fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { commonFacts, reportsFailure } from "../common/dialect.ts";
import { linkSession, rootSessionOf } from "../common/subagents.ts";
import { changes, replaces, runs, writes } from "../common/tool_actions.ts";

/** A subagent makes its first tool call within this time of the call that started it. */
const SUBAGENT_START_MS = 10 * 60_000;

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
  folderFields: ["working_directory", "cwd"],
  readers: "Read|ReadFile|ReadLints|Grep|Glob|List|LS|SemanticSearch|WebSearch|WebFetch|" +
    "Task|TodoWrite|AskQuestion|SwitchMode",
  dropsContextOn: ["afterFileEdit"],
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
  const workspace = nameOf(...listOf(raw.workspace_roots));
  const conversation = nameOf(raw.conversation_id, common.sessionId);
  const sessionId = conversation && personsConversation(call, conversation, workspace);
  const facts: PayloadFacts = {
    ...common,
    sessionId,
    subagentId: nameOf(raw.subagent_id) ?? (sessionId === conversation ? undefined : conversation),
    subagentType: nameOf(raw.subagent_type),
    launchFolder: workspace,
    stamp: raw.tool_use_id ?? [raw.generation_id, raw.loop_count],
    toolInput: decoded(raw.tool_input),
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

/**
 * A subagent's tool calls have a conversation of their own, and often name no parent. One that no
 * prompt began is taken for a subagent of the last to call `Task` in the workspace.
 */
function personsConversation(call: HookCall, id: string, workspace = ""): string {
  const { kind, raw } = call;
  if (kind === "prompt" || kind === "session-start") return linkSession(call, id, id);
  if (!raw.tool_name && call.name !== "afterFileEdit") return rootSessionOf(id) ?? id;
  const lastTask = projectStatePath(workspace, "cursor-task.json");
  const parent = rootSessionOf(id) ?? rootSessionOf(nameOf(raw.parent_tool_call_id)) ??
    recentDelegator(lastTask) ?? id;
  const root = linkSession(call, id, parent);
  if (kind === "before-tool" && raw.tool_name === "Task" && !call.dryRun) {
    linkSession(call, String(raw.tool_use_id), root);
    writeRecord(lastTask, { root, at: Date.now() });
  }
  return root;
}

function recentDelegator(lastTask: string): string | undefined {
  const task = readRecord<{ root: string; at: number }>(lastTask);
  return task && Date.now() - task.at < SUBAGENT_START_MS ? task.root : undefined;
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

function replyFields({ block, context }: Decision, call?: HookCall): Fields {
  if (!block) return { additional_context: context };
  switch (call?.kind) {
    case "before-tool":
      // The model is given `user_message`, so a notice for the person must not go there.
      return { permission: "deny", agent_message: block, user_message: block };
    case "stop":
    case "subagent-stop":
      return { followup_message: block };
    default:
      return { continue: false, user_message: block };
  }
}
