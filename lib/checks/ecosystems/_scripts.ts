import { escape } from "@std/regexp";
import type { FoundCheck, Kind } from "./_ecosystem.ts";
import { commandsIn, sideEffectOf, withoutSideEffects } from "./_side_effects.ts";

/** The usual names of each kind of script or target, best first. */
const NAMES: Record<Kind, string[]> = {
  test: ["test", "tests", "test:ci", "test:run", "test:once", "test:unit", "unit:test", "unit"],
  lint: ["lint", "lint:check", "lint:ci", "check:lint", "test:lint", "lint:js", "eslint"],
  typecheck: [
    ...["typecheck", "type:check", "types:check", "check:types", "check:type", "test:types"],
    ...["test:typecheck", "lint:types", "lint:tsc", "ts:check", "tsc:check", "check:ts", "mypy"],
  ],
};
/** Names that mean something else elsewhere, so the commands have to tell. */
const VAGUE: Record<Kind, { names: string[]; tools: RegExp }> = {
  test: { names: ["check", "test:watch"], tools: /\b(vitest|jest|mocha|pytest|test)(\s|$)/ },
  lint: { names: ["check", "lint:fix"], tools: /\b(eslint|biome|oxlint|ruff|clippy)(\s|$)/ },
  typecheck: {
    names: ["tsc", "types", "check", "compile"],
    tools: /\b(tsc\b.*--noEmit|svelte-check|(astro|deno) check|mypy|pyright)\b/,
  },
};
const PLACEHOLDER = /^(echo\b[^$`>]*|exit [01]|true|:)$/;
const CALLS_ONE =
  /\b(?:npm|pnpm|yarn|bun run|deno task|node --run)(?: +(?:run|run-script|-[\w-]+))* +([\w:.-]+)/g;
const CALLS_MANY = /\b(?:run-[sp]|npm-run-all2?|concurrently|conc)\s(.*)/;
const MATCHES_MANY = /\b(?:pnpm|bun) run\b.*?["' ]\/(.+)\//;

/** Named commands that can call each other: scripts, tasks or targets. */
export interface Scripts {
  names: string[];
  /** Every command that running `name` leads to. */
  commandsOf(name: string): string[];
  /** The same work without side effects, as shell text. */
  safeFormOf?(name: string): string | undefined;
}

/** The project's own script of this kind, a safe form of it, or else why it is left out. */
export function chooseScript(
  scripts: Scripts,
  kind: Kind,
  invoke: (name: string) => string,
): Pick<FoundCheck, "run" | "commands" | "insteadOf" | "skip"> & { script: string } | undefined {
  const called = (names: string[]) =>
    names.flatMap((wanted) => scripts.names.filter((name) => spelling(name) === wanted));
  const candidates = [
    ...called(NAMES[kind]),
    ...called(VAGUE[kind].names)
      .filter((name) => scripts.commandsOf(name).some((c) => VAGUE[kind].tools.test(c))),
  ].map((script) => ({ script, commands: scripts.commandsOf(script) }))
    .filter(({ commands }) => !commands.every((command) => PLACEHOLDER.test(command)));
  if (!candidates.length) return undefined;

  const [first] = candidates;
  const fit = candidates.find(({ commands }) => !sideEffectOf(commands));
  if (fit === first) return { ...first, run: invoke(first.script) };
  const insteadOf = invoke(first.script);
  if (fit) return { ...fit, run: invoke(fit.script), insteadOf };
  const run = scripts.safeFormOf?.(first.script);
  if (run) return { ...first, run, commands: commandsIn(run), insteadOf };
  const skip = `\`${insteadOf}\` ${sideEffectOf(first.commands)}`;
  return { script: first.script, run: "", insteadOf, skip };
}

/** `type-check`, `type_check` and `typeCheck` are all `type:check`. */
function spelling(name: string): string {
  return name.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ":").toLowerCase();
}

/** The scripts of a package.json or the tasks of a deno.json. */
export function packageScripts(texts: Map<string, string>, invoke: (name: string) => string) {
  const names = [...texts.keys()];
  const withHooks = (name: string) =>
    [`pre${name}`, name, `post${name}`].filter((each) => texts.has(each));

  function calledBy(command: string): string[] {
    const globs = command.match(CALLS_MANY)?.[1].split(/[\s"']+/) ?? [];
    const patterns = [...globs, ...[...command.matchAll(CALLS_ONE)].map(([, name]) => name)]
      .map((glob) => glob.replace(/^(npm|pnpm|yarn|bun):/, "").split("*").map(escape).join(".*"));
    const prefix = command.match(MATCHES_MANY)?.[1].match(/[\w:-]+/)?.[0];
    const pattern = new RegExp(`^(${[...patterns, ...prefix ? [`${prefix}.*`] : []].join("|")})$`);
    return names.filter((name) => pattern.test(name));
  }

  function commandsOf(name: string): string[] {
    const reached = new Set(withHooks(name));
    const commands = [];
    for (const script of reached) {
      for (const command of commandsIn(texts.get(script)!)) {
        commands.push(command);
        calledBy(command).flatMap(withHooks).forEach((callee) => reached.add(callee));
      }
    }
    return commands;
  }

  function safeFormOf(name: string, callers: string[] = []): string | undefined {
    if (callers.includes(name) || callers.length > 4) return undefined;
    const steps = withHooks(name).flatMap((script) => {
      const own = texts.get(script)!.split("&&").map((step) => safeStep(step.trim()));
      // A hook that only tidies up or installs can be done without.
      return script === name ? own : own.filter(Boolean);
    });
    return steps.includes(undefined) ? undefined : steps.join(" && ");

    function safeStep(step: string): string | undefined {
      const callees = calledBy(step).filter((callee) => callee !== name);
      if (!callees.length || !sideEffectOf([step, ...callees.flatMap(commandsOf)])) {
        return withoutSideEffects(step);
      }
      const forms = callees.map((callee) =>
        sideEffectOf(commandsOf(callee)) ? safeFormOf(callee, [...callers, name]) : invoke(callee)
      );
      return forms.includes(undefined) ? undefined : forms.join(" && ");
    }
  }

  return { names, commandsOf, safeFormOf };
}
