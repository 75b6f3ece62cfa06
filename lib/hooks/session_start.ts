import { inPlanRun } from "../config/switches.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import { prune } from "../state/prune.ts";
import { readSnapshot } from "../turn/snapshot.ts";
import { takeNews } from "./_background.ts";
import { type Call, contextFor } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { beginTurn } from "./_snapshots.ts";

export async function sessionStart(event: HookEvent<"session-start">, call: Call) {
  prune();
  const context = await contextFor(event, call);
  // A shell command that the person types can start a turn with no prompt.
  const begun: Decision = readSnapshot(context) ? {} : await beginTurn(event.cwd, call);
  const remembered = context.config.memory.enabled && !inPlanRun()
    ? await (await import("../memory/in_hooks.ts")).onSessionStart(context)
    : {};
  return combine(begun, takeNews(context), await judge(context), remembered);
}
