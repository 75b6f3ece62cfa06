import type { Decision, HookEvent, ToolCall } from "../types.ts";

export interface Delivery {
  /** Undefined when gate has no opinion: an unknown event, or one that was already acted on. */
  event?: HookEvent;
  /** The text for stdout, in the format of the agent that really called. */
  reply(decision: Decision): string;
}

/** Reads what an agent sent. `args` follow `gate hook`; `payload` is undefined if unreadable. */
export function receive(
  _args: string[],
  payload: unknown,
  _options: { dryRun: boolean },
): Promise<Delivery> {
  const raw = Object(payload);
  const input = raw.tool_input ?? {};
  const name: string = raw.tool_name;
  const edit = {
    path: input.file_path,
    content: input.content,
    replacements: name === "Edit" ? [{ from: input.old_string, to: input.new_string }] : undefined,
    original: raw.tool_response?.originalFile,
  };
  const tool: ToolCall = name === "Bash"
    ? { name, kind: "shell", command: input.command }
    : ["Edit", "Write"].includes(name)
    ? { name, kind: "edit", edits: [edit] }
    : { name, kind: ["Read", "Agent"].includes(name) ? "read" : "unknown" };
  const details: Record<string, object> = {
    SessionStart: { kind: "session-start" },
    UserPromptSubmit: { kind: "prompt", text: raw.prompt, fromPerson: true },
    PreToolUse: { kind: "before-tool", tool, canAsk: true },
    PostToolUse: { kind: "after-tool", tool, succeeded: true },
    PostToolUseFailure: { kind: "after-tool", tool, succeeded: false },
    Stop: { kind: "stop", firstInTurn: !raw.stop_hook_active, wayOut: "Esc, then /force-exit" },
    SubagentStop: { kind: "subagent-stop", subagentType: raw.agent_type },
    SessionEnd: { kind: "session-end" },
  };
  const hookEventName = raw.hook_event_name;
  const event = details[hookEventName] && {
    ...details[hookEventName],
    sessionId: raw.session_id,
    subagentId: raw.agent_id,
    cwd: raw.cwd ?? Deno.cwd(),
    launchFolder: Deno.env.get("CLAUDE_PROJECT_DIR"),
    raw,
  } as HookEvent;
  function reply({ block, ask, context, notice }: Decision): string {
    const denial = block && event?.kind === "before-tool" &&
      { permissionDecision: ask ? "ask" : "deny", permissionDecisionReason: block };
    const text = JSON.stringify({
      ...block && !denial && { decision: "block", reason: block },
      ...(denial || context) &&
        { hookSpecificOutput: { hookEventName, ...denial, additionalContext: context } },
      systemMessage: notice,
    });
    return text === "{}" ? "" : text;
  }
  return Promise.resolve({ event, reply });
}
