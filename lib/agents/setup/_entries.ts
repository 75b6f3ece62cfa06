import { hookTimeout } from "../../model/limits.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { AgentSetup, HookRoute } from "../common/setup.ts";
import { registeredProgram } from "./program.ts";

/** As in `/bin/gate hook codex Stop 2>/dev/null || echo '{}'`. The group is the program. */
const REGISTERED =
  /^(?:\{ )?(.+) hook \w+ [\w.+]+(?: --\w+)? (?:2>\/dev\/null \|\| (?:echo '\{\}'|sh -c '.*')|\|\| exit \$.*\))(?:; \})?$/s;
/** Code 2 wakes the agent with what is on stderr. Any other would be shown as an error. */
const ONLY_CODE_2 = "exit $(($? == 2 ? 2 : 0))";
const MISSING_NOTICE =
  "This project has hooks for gate, which is not on PATH here. They do nothing until it is.";

export interface FoundHook {
  event: string;
  /** The position in the event's list, and then in its group where the agent has groups. */
  indexes: number[];
  command: string;
  /** The item of the event's list, without the other hooks of its group. */
  entry: Fields;
}

/** By gate's name for each hook, the item that it wants in that event's list. */
export function wantedEntries(agent: AgentSetup, route: HookRoute): Record<string, Fields> {
  const { watched = [], entry } = agent;
  const skipped = agent.readers.split("|").filter((name) => !watched.includes(name)).join("|");
  return Object.fromEntries(
    Object.entries(agent.events).map(([event, kind]) => [
      event,
      entry({
        route,
        kind,
        command: hookCommand(agent, event, route),
        seconds: hookTimeout(kind),
        matcher: kind.endsWith("-tool") ? `^(?!(?:${skipped})$).*` : undefined,
      }),
    ]),
  );
}

/** The list in the agent's settings that holds the hook which gate calls `name`. */
export function listFor(name: string): string {
  return name.split("+")[0];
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

/** A missing or crashed binary must be no opinion: some agents read its exit code as a denial. */
export function hookCommand(agent: AgentSetup, event: string, route: HookRoute): string {
  // A project's file is shared, so it finds gate on PATH.
  const shared = route === "project" ? "gate" : `"\${${agent.pluginVariable}}/bin/gate"`;
  const program = route === "user" ? registeredProgram() : shared;
  const call = `${program} hook ${agent.id} ${event}${route === "user" ? "" : ` --${route}`}`;
  const tells = route === "project" && agent.events[event] === "session-start";
  const command = agent.events[event] === "wake"
    ? `${call} || ${ONLY_CODE_2}`
    : `${call} 2>/dev/null || ${tells && missingNotice(agent) || "echo '{}'"}`;
  return agent.runByCursor ? `{ ${command}; }` : command;
}

/** Shell text that tells the person, once on each machine, that gate is not there. */
function missingNotice(agent: AgentSetup): string | undefined {
  const reply = agent.reply({ notice: MISSING_NOTICE });
  if (!reply.includes(MISSING_NOTICE)) return undefined;
  const told = "~/.cache/gate-missing";
  const isFirst = `! command -v gate && mkdir -p ${told} && mkdir ${told}/${agent.id}`;
  // Some agents use the person's own shell, which need not be a POSIX one.
  const script = `{ ${isFirst}; } >/dev/null 2>&1 && printf "%s\\n" "$@" || echo {}`;
  return `sh -c '${script}' - ${reply.split("\n").map(shellQuote).join(" ")}`;
}

/** The shell words that start gate in a command that it registered; undefined for any other. */
export function programIn(command: string): string | undefined {
  return REGISTERED.exec(command)?.[1];
}
