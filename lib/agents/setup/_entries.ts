import { join, resolve } from "@std/path";
import { HOOK_TIMEOUT } from "../../model/limits.ts";
import { homeFolder, readText, realPath } from "../../system/files.ts";
import { selfCommand } from "../../system/self.ts";
import { searchPath } from "../../system/which.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { AgentSetup } from "../common/setup.ts";

export interface FoundHook {
  event: string;
  /** The position in the event's list, and then in its group where the agent has groups. */
  indexes: number[];
  command: string;
  /** The item of the event's list, without the other hooks of its group. */
  entry: Fields;
}

/** By event, the item that gate wants in its list. */
export function wantedEntries(agent: AgentSetup, inProject: boolean): Record<string, Fields> {
  const { watched = [], entry } = agent;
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

/** A missing or crashed binary must be no opinion: some agents read its exit code as a denial. */
const GUARD = "2>/dev/null || echo '{}'";
const REGISTERED =
  /^(?:\{ )?(.+) hook \w+ [\w.]+(?: --project)? 2>\/dev\/null \|\| echo '\{\}'(?:; \})?$/s;

/** A project's file is shared, so it finds gate on PATH. */
export function hookCommand(agent: AgentSetup, event: string, inProject: boolean): string {
  const call = `hook ${agent.id} ${event}`;
  const command = `${
    inProject ? `gate ${call} --project` : `${registeredProgram()} ${call}`
  } ${GUARD}`;
  return agent.runByCursor ? `{ ${command}; }` : command;
}

/** The shell words that start gate in a command that it registered; undefined for any other. */
export function programIn(command: string): string | undefined {
  return REGISTERED.exec(command)?.[1];
}

export function registeredProgram(): string {
  const [program, ...args] = selfCommand();
  // Agents put variables into a command before the shell sees its quotes.
  return [args.length ? program : stableName(program), ...args]
    .map((word) => shellQuote(word).replaceAll("$", () => "$''")).join(" ");
}

/** A symlink outlives the versioned folder that it points into, but the runtime resolves it. */
function stableName(program: string): string {
  const real = realPath(program);
  const invoked = [readText("/proc/self/cmdline")?.split("\0")[0], Deno.env.get("_")];
  const candidates = [
    ...invoked.flatMap((path) => path?.includes("/") ? resolve(path) : []),
    ...[...searchPath(), join(homeFolder(), ".local/bin")].map((folder) => join(folder, "gate")),
  ];
  return candidates.find((path) => path !== real && realPath(path) === real) ?? real;
}
