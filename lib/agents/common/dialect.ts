// The names, payloads and replies that began with Claude Code, and that the others vary.
import type { Decision, EventKind } from "../../model/events.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { recordLines } from "../../state/records.ts";
import { statOf } from "../../system/files.ts";
import { type Fields, fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import type { HookCall, PayloadFacts } from "./adapter.ts";

export const COMMON_EVENTS: Record<string, EventKind> = {
  SessionStart: "session-start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "after-tool",
  Stop: "stop",
  SubagentStop: "subagent-stop",
  SessionEnd: "session-end",
};

/** Claude Code's events, which any agent that runs its hooks can send. */
export const CLAUDE_EVENTS: Record<string, EventKind> = {
  ...COMMON_EVENTS,
  PostToolUseFailure: "after-tool",
  Notification: "notification",
};

/** A second hook for Stop. What follows the plus is gate's own, and not in the agent's settings. */
export const WAKE_EVENT = "Stop+wake";

export function commonFacts({ kind, raw }: HookCall): PayloadFacts {
  return {
    sessionId: nameOf(raw.session_id, raw.sessionId),
    subagentId: nameOf(raw.agent_id, raw.agentId),
    subagentType: nameOf(raw.agent_type, raw.agentType),
    cwd: nameOf(raw.cwd),
    stamp: raw.tool_use_id ?? raw.timestamp ?? raw.prompt_id ?? raw.turn_id,
    toolName: nameOf(raw.tool_name),
    toolInput: raw.tool_input,
    text: kind.endsWith("stop")
      ? textOf(raw.last_assistant_message)
      : textOf(raw.prompt, raw.message),
    transcript: nameOf(kind === "stop" ? raw.transcript_path : raw.agent_transcript_path),
  };
}

export function reportsFailure({ name }: HookCall): boolean {
  return name.endsWith("Failure");
}

export function permissionOf({ block, ask }: Decision, call?: HookCall): Fields | undefined {
  if (!block || call?.kind !== "before-tool") return undefined;
  return { permissionDecision: ask ? "ask" : "deny", permissionDecisionReason: block };
}

export function blockOf({ block }: Decision): Fields | undefined {
  return block ? { decision: "block", reason: block } : undefined;
}

/** `specific` goes beside the context, under the event's name. */
export function commonReply(decision: Decision, call?: HookCall, specific?: Fields): Fields {
  const { context: additionalContext, notice: systemMessage } = decision;
  const hookSpecificOutput = (specific || additionalContext) &&
    { hookEventName: call?.name, ...specific, additionalContext };
  return { ...!specific && blockOf(decision), hookSpecificOutput, systemMessage };
}

export function dialectReply(decision: Decision, call?: HookCall): string {
  return JSON.stringify(commonReply(decision, call, permissionOf(decision, call)));
}

/** The lines in the last megabytes of a transcript. The first of them may be cut short. */
export function lastLines(transcript: string): string[] {
  const stat = statOf(transcript);
  return stat?.isFile ? [...recordLines(transcript, Math.max(0, stat.size - MAX_FILE_BYTES))] : [];
}

/** The text in a message's content, which is a list of typed parts. */
export function textIn(content: unknown): string {
  const parts = listOf(content).map(fieldsOf).filter(({ type }) => type === "text");
  return parts.flatMap(({ text }) => textOf(text) ?? []).join("\n");
}

/** A bridge takes gate's decision as it is. */
export function bridgeReply(decision: Decision): string {
  return JSON.stringify({ ...decision, ask: decision.ask || undefined });
}
