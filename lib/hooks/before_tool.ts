import type { Decision, HookEvent } from "../model/events.ts";
import { type Call, toolContexts } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { trackTool } from "./_track_tool.ts";

export async function beforeTool(event: HookEvent<"before-tool">, call: Call): Promise<Decision> {
  const contexts = await toolContexts(event, call);
  const decision = combine(...await Promise.all(contexts.map(judge)));
  if (!decision.block || decision.ask) await Promise.all(contexts.map(trackTool));
  return decision;
}
