import type { Decision, EventKind, HookEvent } from "../model/events.ts";
import { log } from "../state/log.ts";
import { openSession } from "../state/session.ts";
import { fieldsOf, isFields, lookUp, nameOf } from "../text/fields.ts";
import { deferContext, isRepeat, noteCall } from "./_call_records.ts";
import { readEvent } from "./_read_event.ts";
import type { Adapter, HookCall } from "./common/adapter.ts";
import { CLAUDE_EVENTS, WAKE_EVENT } from "./common/dialect.ts";
import { ADAPTERS, callerOf } from "./mod.ts";

export interface Delivery {
  /** Undefined when gate has no opinion: an unknown event, or one that was already acted on. */
  event?: HookEvent;
  /** The text for stdout, in the format of the agent that really called. */
  reply(decision: Decision): string;
}

const ROUTE_FLAGS = ["--project", "--plugin"];
const FLAGS = [...ROUTE_FLAGS, "--dry-run"];

/** Reads what an agent sent. `args` follow `gate hook`; `payload` is undefined if unreadable. */
export async function receive(
  args: string[],
  payload: unknown,
  { dryRun }: { dryRun: boolean },
): Promise<Delivery> {
  function complain(problem: string): void {
    const message = `gate hook ${args.join(" ")} had no opinion: ${problem}`;
    if (dryRun) console.error(message);
    else log({ type: "error", message });
  }
  const [named = "", registeredName, ...rest] = args.filter((arg) => !FLAGS.includes(arg));
  if (!lookUp(ADAPTERS, named)) {
    complain(`the agent must be one of ${Object.keys(ADAPTERS).join(", ")}`);
    return { reply: () => "{}" };
  }

  const raw = fieldsOf(payload);
  const caller = callerOf(named, raw);
  const { adapter: agent } = await ADAPTERS[caller]();
  const silence = (problem?: string): Delivery => {
    if (problem) complain(problem);
    return { reply: (decision) => agent.reply(decision) };
  };
  if (payload === undefined) return silence();
  if (!isFields(payload)) return silence("the payload is not a JSON object");
  if (rest.length) return silence(`"${rest[0]}" is an unknown argument`);
  const isWake = registeredName === WAKE_EVENT;
  // Others run Claude Code's hooks, and would wait for this one.
  if (isWake && caller !== named) return silence();
  const name = nameOf(
    isWake && registeredName,
    raw.hook_event_name,
    raw.hookEventName,
    registeredName,
  );
  if (!name) return silence("neither the command nor the payload names the event");
  const kind = kindOf(agent, name);
  // A caller that runs another agent's hooks has its own names for that agent's events.
  const misnamed = caller === named && registeredName && !kindOf(agent, registeredName);
  if (!kind || misnamed) return silence(`"${kind ? registeredName : name}" is an unknown event`);

  if (agent.sandboxVariable && Deno.env.get(agent.sandboxVariable) && !dryRun) {
    (await import("../state/sandbox.ts")).moveStateIfReadOnly();
  }
  if (!dryRun) noteCall(caller);
  const call: HookCall = { name, kind, raw, dryRun, viaPlugin: args.includes("--plugin") };
  const facts = agent.read(call);
  const event = facts && readEvent(agent, call, facts, complain);
  if (!event) return silence();
  const session = openSession(event.sessionId, event.launchFolder ?? event.cwd);
  const route = [named, ...args.filter((arg) => ROUTE_FLAGS.includes(arg))].join(" ");
  if (!dryRun && isRepeat(session, event, facts.stamp, route)) return silence();
  return {
    event,
    reply: (decision) =>
      agent.reply(deferContext(agent, call, session, keepingResult(agent, call, decision)), call),
  };
}

function kindOf(agent: Adapter, name: string): EventKind | undefined {
  return lookUp(agent.events, name) ?? lookUp(CLAUDE_EVENTS, name);
}

/** Most clients would put a block after a tool in the place of the tool's result. */
function keepingResult(agent: Adapter, call: HookCall, decision: Decision): Decision {
  const { block, context, notice } = decision;
  if (agent.blockKeepsResult || call.kind !== "after-tool" || !block) return decision;
  return { context: context ? `${block}\n${context}` : block, notice };
}
