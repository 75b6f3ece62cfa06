import type { Decision, HookEvent } from "../model/events.ts";
import { type Call, contextFor } from "./_context.ts";
import { judge } from "./_judge.ts";

export async function subagentStop(
  event: HookEvent<"subagent-stop">,
  call: Call,
): Promise<Decision> {
  const context = await contextFor(event, call);
  if (context.config.telemetry.enabled) {
    await (await import("../telemetry/record_subagent.ts")).recordSubagent(context);
  }
  const { block, notice } = await judge(context);
  // Each subagent is held once at most, which bounds the loop.
  const held = block && call.session.once(`held ${event.subagentId}`);
  return { block: held ? block : undefined, notice };
}
