import { inPlanRun } from "../config/switches.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import { toolsInTurn } from "../turn/journal.ts";
import { type Call, contextFor } from "./_context.ts";
import { combine, judge } from "./_judge.ts";

export async function subagentStop(
  event: HookEvent<"subagent-stop">,
  call: Call,
): Promise<Decision> {
  const context = await contextFor(event, call);
  if (context.config.telemetry.enabled) {
    await (await import("../telemetry/record_subagent.ts")).recordSubagent(context);
  }
  const { block, notice } = await judge(context);
  // A plugin holds each subagent once at most, which bounds the loop.
  const held = block && call.session.once(`held ${event.subagentId}`);
  const hasWritten = event.subagentId && context.project.trusted && !inPlanRun() &&
    toolsInTurn(call.session).some((use) =>
      use.subagent === event.subagentId && use.kind !== "read"
    );
  return combine(
    { block: held ? block : undefined, notice },
    hasWritten ? await (await import("./_review_subagent.ts")).reviewSubagent(context) : {},
  );
}
