// The names, payloads and replies that began with Claude Code, and that the others vary.
import type { Decision, EventKind } from "../model/events.ts";
import { type Fields, nameOf, textOf } from "../text/fields.ts";
import type { Call, Facts, Hook } from "./_agent.ts";

export const COMMON_EVENTS: Record<string, EventKind> = {
  SessionStart: "session-start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "after-tool",
  Stop: "stop",
  SubagentStop: "subagent-stop",
  SessionEnd: "session-end",
};

/** With those that another agent can send when it runs Claude Code's hooks. */
export const CLAUDE_EVENTS: Record<string, EventKind> = {
  ...COMMON_EVENTS,
  PostToolUseFailure: "after-tool",
  Notification: "notification",
};

export function commonFacts({ kind, raw }: Call): Facts {
  const model = nameOf(raw.model);
  return {
    sessionId: nameOf(raw.session_id, raw.sessionId),
    subagentId: nameOf(raw.agent_id, raw.agentId),
    subagentType: nameOf(raw.agent_type, raw.agentType),
    cwd: nameOf(raw.cwd),
    stamp: raw.tool_use_id ?? raw.timestamp ?? raw.prompt_id ?? raw.turn_id,
    toolName: nameOf(raw.tool_name),
    toolInput: raw.tool_input,
    text: kind === "stop" ? textOf(raw.last_assistant_message) : textOf(raw.prompt, raw.message),
    readUsage: () =>
      Promise.resolve(model ? { model, inputTokens: 0, outputTokens: 0 } : undefined),
  };
}

export function reportsFailure({ name }: Call): boolean {
  return name.endsWith("Failure");
}

export function permissionOf({ block, ask }: Decision, call?: Call): Fields | undefined {
  if (!block || call?.kind !== "before-tool") return undefined;
  return { permissionDecision: ask ? "ask" : "deny", permissionDecisionReason: block };
}

export function blockOf({ block }: Decision): Fields | undefined {
  return block ? { decision: "block", reason: block } : undefined;
}

/** `specific` goes beside the context, under the event's name. */
export function commonReply(decision: Decision, call?: Call, specific?: Fields): Fields {
  const { context: additionalContext, notice: systemMessage } = decision;
  const hookSpecificOutput = (specific || additionalContext) &&
    { hookEventName: call?.name, ...specific, additionalContext };
  return { ...!specific && blockOf(decision), hookSpecificOutput, systemMessage };
}

/** For clients where a block after a tool would take the place of the tool's result. */
export function keepingResult(decision: Decision, call?: Call): Decision {
  const { block, context, notice } = decision;
  if (call?.kind !== "after-tool" || !block) return decision;
  return { context: context ? `${block}\n${context}` : block, notice };
}

export function commonEntry({ command, seconds, matcher }: Hook, more?: Fields): Fields {
  return { matcher, hooks: [{ type: "command", command, timeout: seconds, ...more }] };
}

export function disablesAllHooks(settings: Fields): string[] {
  return settings.disableAllHooks === true ? ['"disableAllHooks": true'] : [];
}
