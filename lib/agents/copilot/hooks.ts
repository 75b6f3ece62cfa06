import { dirname } from "@std/path";
import { exists } from "../../system/files.ts";
import { decoded, type Fields, fieldsOf, nameOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { patches } from "../common/apply_patch.ts";
import {
  blockOf,
  commonFacts,
  lastLines,
  permissionOf,
  reportsFailure,
} from "../common/dialect.ts";
import { linkSession } from "../common/subagents.ts";
import { replaces, runs, writes } from "../common/tool_actions.ts";

const bash = (input: Fields) => runs(input.command, input.mode === "async");
const create = (input: Fields) => writes(input.path, input.file_text);
const edit = (input: Fields) =>
  patches(textOf(input.input, input.patch)) ?? replaces(input.path, input.old_str, input.new_str);

/** Copilot CLI. Called through Claude Code's settings, it uses that agent's spellings. */
export const adapter: Adapter = {
  title: "Copilot",
  events: {
    sessionStart: "session-start",
    userPromptSubmitted: "prompt",
    preToolUse: "before-tool",
    postToolUse: "after-tool",
    postToolUseFailure: "after-tool",
    agentStop: "stop",
    subagentStop: "subagent-stop",
    notification: "notification",
    sessionEnd: "session-end",
  },
  actions: { bash, create, edit, apply_patch: edit, Bash: bash, Write: create, Edit: edit },
  readers: "view|grep|rg|glob|web_fetch|web_search|fetch_copilot_cli_documentation|read_bash|" +
    "list_bash|stop_bash|task|read_agent|write_agent|list_agents|skill|sql|" +
    "session_store_sql|ask_user|report_intent|update_todo|task_complete|exit_plan_mode|" +
    "Read|Grep|Glob|WebFetch|WebSearch|AskUserQuestion|TodoWrite|Agent",
  launchVariable: "COPILOT_PROJECT_DIR",
  canAsk: true,
  interrupt: "Esc",
  read,
  reply(decision, call) {
    const answer = JSON.stringify({
      ...permissionOf(decision, call) ?? blockOf(decision),
      additionalContext: decision.context,
    });
    const progress = { type: "progress", message: decision.notice };
    return decision.notice ? `${JSON.stringify(progress)}\n${answer}` : answer;
  },
  answerIn({ type, id, agentId, data }, subagentId) {
    if (type !== "session.usage_record" || agentId !== subagentId) return undefined;
    const { model, inputTokens, outputTokens } = fieldsOf(fieldsOf(data).usage);
    return { id, model, input: [inputTokens], output: outputTokens };
  },
  messageIn: ({ type, agentId, data }) =>
    type === "assistant.message" && !agentId ? textOf(fieldsOf(data).content) : undefined,
  // The transcript records each hook's payload. Early in a session, only its folder is there.
  lags: (transcript, { raw }) =>
    exists(transcript)
      ? !lastLines(transcript).some((line) => line.includes(String(raw.timestamp ?? "")))
      : exists(dirname(transcript)),
};

function read(call: HookCall): PayloadFacts | undefined {
  const { kind, raw } = call;
  const common = commonFacts(call);
  const { subagentId } = common;
  const parent = nameOf(raw.parentAgentId, raw.parent_agent_id);
  // A subagent's end arrives as a stop first, and then as itself.
  if (kind === "stop" && subagentId) return undefined;
  // A notification of finished background work is for the model, and needs nothing of the person.
  if (/_(completed|idle)$/.test(textOf(raw.notification_type) ?? "")) return undefined;
  const input = decoded(raw.toolArgs ?? raw.tool_input);
  const facts: PayloadFacts = {
    ...common,
    sessionId: parent && subagentId ? linkSession(call, subagentId, parent) : common.sessionId,
    stamp: typeof raw.timestamp === "string" ? Date.parse(raw.timestamp) : raw.timestamp,
    toolName: nameOf(raw.toolName, raw.tool_name),
    toolInput: typeof input === "string" ? { patch: input } : input,
    transcript: textOf(raw.transcriptPath, raw.transcript_path),
    automatic: common.text?.trimStart().startsWith("<system_notification>"),
  };
  return kind === "after-tool" ? { ...facts, succeeded: succeeded(call, facts.toolName) } : facts;
}

function succeeded(call: HookCall, toolName = ""): boolean | undefined {
  const result = fieldsOf(call.raw.toolResult ?? call.raw.tool_result);
  const type = result.resultType ?? result.result_type ?? "success";
  if (reportsFailure(call) || type !== "success") return false;
  if (toolName.toLowerCase() !== "bash") return true;
  const ending = textOf(result.textResultForLlm, result.text_result_for_llm)?.slice(-200);
  const code = ending?.match(/<shellId: \S+ completed with exit code (\d+)>$/)?.[1];
  return code === undefined ? undefined : code === "0";
}
