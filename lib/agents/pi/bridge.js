import { callGate } from "../common/bridge.js";

export default function gate(pi) {
  /** Text for the model that waits for the next prompt to start. */
  const waiting = [];

  function on(name, describe, obey) {
    pi.on(name, async (event, ctx) => {
      // Pi denies a tool whose handler throws.
      try {
        const session_id = ctx.sessionManager.getSessionId();
        const payload = { session_id, cwd: ctx.cwd, mode: ctx.mode, ...describe(event, ctx) };
        const reply = await callGate(name, payload, ctx.signal);
        if (reply.notice) tell(ctx, reply.notice);
        return await obey?.(reply, event, ctx);
      } catch { /* No opinion. */ }
    });
  }
  const tell = (ctx, text) => ctx.hasUI ? ctx.ui.notify(text, "info") : console.error(text);
  const position = (_event, ctx) => ({ leaf_id: ctx.sessionManager.getLeafId() });
  const toolCall = ({ toolName, toolCallId, input, isError, structuredContent }) => ({
    tool_name: toolName,
    tool_use_id: toolCallId,
    tool_input: input,
    is_error: isError,
    exit_code: structuredContent?.exit_code,
  });

  on("session_start", position, ({ context }) => void (context && waiting.push(context)));
  on("session_shutdown", position);
  on(
    "input",
    (event, ctx) => ({ ...position(event, ctx), prompt: event.text, source: event.source }),
    ({ block, context }, _event, ctx) => {
      if (context) waiting.push(context);
      if (!block) return;
      tell(ctx, block);
      return { action: "handled" };
    },
  );
  pi.on("before_agent_start", () => {
    const content = waiting.splice(0).join("\n");
    if (content) return { message: { customType: "gate", content, display: false } };
  });
  on("tool_call", toolCall, async ({ block, ask }, _event, ctx) => {
    const confirmed = ask && ctx.hasUI && await ctx.ui.confirm("gate", block).catch(() => false);
    if (block && !confirmed) return { block: true, reason: block };
  });
  on("tool_result", toolCall, ({ context }, { content, structuredContent }) => {
    if (!context) return;
    return { content: [...content, { type: "text", text: context }], structuredContent };
  });
  on(
    "agent_before_settle",
    (event, ctx) => ({
      ...position(event, ctx),
      outcome: event.outcome,
      last_content: event.context.contextMessages.findLast((m) => m.role === "assistant")?.content,
    }),
    ({ block }, { entries }) => {
      const message = { type: "custom_message", customType: "gate", content: block, display: true };
      if (block) return { entries: [...entries, message], continue: true };
    },
  );
}
