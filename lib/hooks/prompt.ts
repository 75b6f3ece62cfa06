import { inPlanRun } from "../config/switches.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import { recordToolUse } from "../turn/journal.ts";
import { takeNews } from "./_background.ts";
import { isBlockReason } from "./_block_reason.ts";
import { type Call, contextFor } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { resetLoop } from "./_loop_cap.ts";
import { beginTurn } from "./_snapshots.ts";

export async function prompt(event: HookEvent<"prompt">, call: Call): Promise<Decision> {
  if (event.subagentId || isBlockReason(event.text)) return {};
  if (!event.fromPerson) {
    // Background work has finished, and it may have written since the last stop.
    const { cwd } = event;
    recordToolUse(call.session, { phase: "finished", tool: "background", kind: "unknown", cwd });
    return takeNews(await contextFor(event, call));
  }

  resetLoop(call.session);
  const begun = await beginTurn(event.cwd, call);
  const context = await contextFor(event, call);
  if (context.project.trusted && context.config.format.when !== "never") {
    await (await import("../format/worker/warm_up.ts")).warmUp(context);
  }
  const remembered = context.config.memory.enabled && !inPlanRun()
    ? await (await import("../memory/in_hooks.ts")).onPrompt(context)
    : {};
  const allowed = event.allows ? (await import("./_way_through.ts")).allowByPrompt(context) : {};
  return combine(begun, allowed, takeNews(context), await judge(context), remembered);
}
