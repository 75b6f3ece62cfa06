import { gatesOn } from "../../gates/mod.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import { makeWay } from "./_background.ts";
import { type Call, toolContexts } from "./_context.ts";
import { blocks, combine, decisionOf } from "./_judge.ts";
import { trackTool } from "./_track_tool.ts";
import { runGates } from "./run_gates.ts";

export async function beforeTool(event: HookEvent<"before-tool">, call: Call): Promise<Decision> {
  const contexts = await toolContexts(event, call);
  const gates = await gatesOn(event.kind);
  const findings = (await Promise.all(contexts.map((context) => runGates(gates, context)))).flat();
  let decision = decisionOf(findings, event);
  const yields = (id: string) =>
    gates.some((gate) => gate.id === id && gate.guard && !gate.absolute);
  if (decision.block && findings.filter(blocks).every(({ gate }) => yields(gate))) {
    decision = (await import("./_way_through.ts")).withWayThrough(contexts[0], decision);
  }
  if (decision.block && !decision.ask) return decision;

  await Promise.all(contexts.map(makeWay));
  for (const { beforeCall } of findings) {
    const problem = await beforeCall?.();
    if (problem) decision = combine(decision, { notice: `gate: ${problem}` });
  }
  await Promise.all(contexts.map(trackTool));
  return decision;
}
