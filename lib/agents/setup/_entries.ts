import { HOOK_TIMEOUT } from "../../model/limits.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../text/fields.ts";
import type { RegistrableAgent } from "../_agent.ts";
import { hookCommand, programIn } from "./_hook_command.ts";

export interface FoundHook {
  event: string;
  /** Its place in the event's list, and then in its group where the agent has groups. */
  indexes: number[];
  command: string;
  /** The item of the event's list, without the other hooks of its group. */
  entry: Fields;
}

/** By event, the item that gate wants in its list. */
export function wantedEntries(agent: RegistrableAgent, inProject: boolean): Record<string, Fields> {
  const { watched = [], entry } = agent.setup;
  const skipped = agent.readers.split("|").filter((name) => !watched.includes(name)).join("|");
  return Object.fromEntries(
    Object.entries(agent.events).map(([event, kind]) => [
      event,
      entry({
        kind,
        command: hookCommand(agent, event, inProject),
        seconds: HOOK_TIMEOUT[kind === "stop" ? "stop" : "other"],
        matcher: kind.endsWith("-tool") ? `^(?!(?:${skipped})$).*` : undefined,
      }),
    ]),
  );
}

export function allHooks(settings: Fields): FoundHook[] {
  const commandOf = (hook: unknown) => textOf(fieldsOf(hook).bash, fieldsOf(hook).command) ?? "";
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, list]) =>
    listOf(list).map(fieldsOf).flatMap((entry, index) => {
      if (!entry.hooks) return { event, indexes: [index], command: commandOf(entry), entry };
      return listOf(entry.hooks).map((hook, inner) => ({
        event,
        indexes: [index, inner],
        command: commandOf(hook),
        entry: { ...entry, hooks: [hook] },
      }));
    })
  );
}

export function gateHooks(settings: Fields): FoundHook[] {
  return allHooks(settings).filter(({ command }) => programIn(command));
}

/** Agents that rewrite their settings may put the keys in another order. */
export function sameEntry(a: unknown, b: unknown): boolean {
  const canonical = (value: unknown) =>
    JSON.stringify(value, (_, inner) => {
      if (inner !== fieldsOf(inner)) return inner;
      return Object.fromEntries(Object.entries(inner).sort(([x], [y]) => x < y ? -1 : 1));
    });
  return canonical(a) === canonical(b);
}
