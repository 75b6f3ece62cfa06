import { gatesOn } from "../../gates/mod.ts";
import type { Decision, EventKind, HookEvent } from "../model/events.ts";
import type { HookContext, Judged } from "../model/gates.ts";
import { describeFindings } from "../text/findings.ts";
import { runGates } from "./run_gates.ts";

/** Runs the gates of an event other than a stop, and turns their findings into a decision. */
export async function judge<Kind extends Exclude<EventKind, "stop">>(
  context: HookContext<Kind>,
): Promise<Decision> {
  const { event } = context as HookContext;
  return decisionOf(await runGates(await gatesOn(event.kind), context as HookContext), event);
}

export function decisionOf(findings: Judged[], event: HookEvent): Decision {
  const blocking = findings.filter(blocks);
  const onlyAsks = blocking.length > 0 && blocking.every(({ severity }) => severity === "ask");
  return {
    block: describeFindings(blocking),
    ask: onlyAsks && event.kind === "before-tool" && event.canAsk,
    context: describeFindings(findings.filter((finding) => !blocks(finding))),
    notice: noticesOf(findings),
  };
}

export function blocks({ message, severity }: Judged): boolean {
  return message !== undefined && severity !== "warning";
}

export function noticesOf(findings: Judged[]): string | undefined {
  return joined(findings.map(({ notice }) => notice && `gate: ${notice}`));
}

export function combine(...decisions: Decision[]): Decision {
  const blocking = decisions.filter(({ block }) => block);
  return {
    block: joined(decisions.map(({ block }) => block)),
    ask: blocking.length > 0 && blocking.every(({ ask }) => ask),
    context: joined(decisions.map(({ context }) => context)),
    notice: joined(decisions.map(({ notice }) => notice)),
  };
}

function joined(texts: (string | undefined)[]): string | undefined {
  return [...new Set(texts.filter(Boolean))].join("\n") || undefined;
}
