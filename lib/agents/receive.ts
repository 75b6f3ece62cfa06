import type { Decision, EventKind, HookEvent } from "../model/events.ts";
import { log } from "../state/log.ts";
import { openSession } from "../state/session.ts";
import { type Fields, fieldsOf, isFields, lookUp, nameOf } from "../text/fields.ts";
import type { Agent, Call } from "./_agent.ts";
import { CLAUDE_EVENTS } from "./_dialect.ts";
import { isRepeat } from "./_is_repeat.ts";
import { noteCall } from "./_last_called.ts";
import { readEvent } from "./_read_event.ts";
import { timeContext } from "./_time_context.ts";
import { AGENTS } from "./mod.ts";

export interface Delivery {
  /** Undefined when gate has no opinion: an unknown event, or one that was already acted on. */
  event?: HookEvent;
  /** The text for stdout, in the format of the agent that really called. */
  reply(decision: Decision): string;
}

const FLAGS = ["--project", "--dry-run"];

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
  if (!lookUp(AGENTS, named)) {
    complain(`the agent must be one of ${Object.keys(AGENTS).join(", ")}`);
    return { reply: () => "{}" };
  }

  const raw = fieldsOf(payload);
  const caller = callerOf(named, raw);
  const { agent } = await AGENTS[caller]();
  const silence = (problem?: string): Delivery => {
    if (problem) complain(problem);
    return { reply: (decision) => agent.reply(decision) };
  };
  if (payload === undefined) return silence();
  if (!isFields(payload)) return silence("the payload is not a JSON object");
  if (rest.length) return silence(`"${rest[0]}" is an unknown argument`);
  const name = nameOf(raw.hook_event_name, raw.hookEventName, registeredName);
  if (!name) return silence("neither the command nor the payload names the event");
  const kind = kindOf(agent, name);
  // A caller that runs another agent's hooks has its own names for that agent's events.
  const misnamed = caller === named && registeredName && !kindOf(agent, registeredName);
  if (!kind || misnamed) return silence(`"${kind ? registeredName : name}" is an unknown event`);

  if (!dryRun) noteCall(caller);
  const call: Call = { name, kind, raw, dryRun };
  const facts = agent.read(call);
  const event = facts && readEvent(agent, call, facts, complain);
  if (!event) return silence();
  const session = openSession(event.sessionId, event.launchFolder ?? event.cwd);
  const route = args.includes("--project") ? `${named} project` : named;
  if (!dryRun && isRepeat(session, event, facts.stamp, route)) return silence();
  return {
    event,
    reply: (decision) => agent.reply(timeContext(agent, call, session, decision), call),
  };
}

function kindOf(agent: Agent, name: string): EventKind | undefined {
  return lookUp(agent.events, name) ?? lookUp(CLAUDE_EVENTS, name);
}

/**
 * Copilot, VS Code and Cursor also run hooks that were registered for another agent. The payload
 * decides where it can: an agent that another's shell started inherits that one's variables.
 */
function callerOf(named: string, raw: Fields): string {
  if (named !== "claude" && named !== "copilot") return named;
  if (raw.cursor_version) return "cursor";
  const fromClaude = raw.session_id && raw.session_id === Deno.env.get("CLAUDE_CODE_SESSION_ID");
  if (!raw.timestamp || fromClaude) return named;
  if (typeof raw.timestamp === "number" || !(raw.hook_event_name ?? raw.hookEventName)) {
    return raw.sessionId || raw.toolName ? "copilot" : named;
  }
  const fromCli = raw.stop_reason || raw.tool_result || Deno.env.get("COPILOT_CLI") === "1";
  return fromCli && !raw.tool_use_id ? "copilot" : "vscode";
}
