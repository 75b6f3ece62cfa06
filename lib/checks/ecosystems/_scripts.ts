import type { Folder } from "../_folder.ts";
import { detected, type FoundCheck, type Kind, KINDS } from "./_ecosystem.ts";
import { commandsIn, sideEffectOf } from "./_side_effects.ts";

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
/** Nothing at all, or only the word that there is nothing, as `npm init` writes. */
const PLACEHOLDER = /^(echo [^&;|>\n]*\b(no (\w+ )?(tests?|lint)|todo)[^&;|>\n]*(\nexit \d)?)?$/i;

/** Named commands that can call each other: scripts, tasks or targets. */
export interface Scripts {
  names: string[];
  /** The command that runs `name`. */
  invoke(name: string): string;
  /** Every command that running `name` leads to. */
  commandsOf(name: string): string[];
  /** The same work without side effects, as shell text. */
  safeFormOf?(name: string): string | undefined;
  /** What is left of `name` without its calls of `others`, if it makes any. */
  without?(name: string, others: string[]): Remainder | undefined;
}

interface Remainder {
  run: string;
  commands: string[];
  /** The scripts whose calls were taken out. */
  removed: string[];
}

/** A check of each kind that the project has a script for, by the name of that script. */
export function chooseScripts(folder: Folder, source: string, scripts: Scripts) {
  const chosen = new Map<string, FoundCheck>();
  for (const kind of KINDS) {
    const candidates = candidatesFor(kind, scripts).filter((name) => !chosen.has(name));
    if (!candidates.length) continue;
    const { script, run, ...more } = choose(candidates, scripts);
    chosen.set(script, detected(folder, kind, run, source, more));
  }

  // A test script that begins with the lint would run it twice, and fail before any test has run.
  const [[script, test] = [], ...others] = [...chosen].filter(([, { insteadOf }]) => !insteadOf);
  const rest = test?.kind === "test" && scripts.without?.(script!, others.map(([name]) => name));
  if (!rest) return chosen;
  const partOf = { folder: folder.path, run: test.run };
  for (const name of rest.removed) chosen.get(name)!.partOf = partOf;
  Object.assign(test, { run: rest.run, commands: rest.commands, partOf });
  return chosen;
}

function candidatesFor(kind: Kind, { names, commandsOf }: Scripts): string[] {
  const spelled = Map.groupBy(names, spelling);
  const called = (wanted: string[]) => wanted.flatMap((name) => spelled.get(name) ?? []);
  const telling = called(VAGUE[kind].names)
    .filter((name) => commandsOf(name).some((command) => VAGUE[kind].tools.test(command)));
  return [...called(NAMES[kind]), ...telling]
    .filter((name) => !PLACEHOLDER.test(commandsOf(name).join("\n")));
}

/** The best script that is fit to run, else a safe form of the best, else why there is none. */
function choose(candidates: string[], { invoke, commandsOf, safeFormOf }: Scripts) {
  const [best] = candidates;
  const fit = candidates.find((name) => !sideEffectOf(commandsOf(name)));
  const insteadOf = fit === best ? undefined : invoke(best);
  if (fit) return { script: fit, run: invoke(fit), commands: commandsOf(fit), insteadOf };
  const run = safeFormOf?.(best);
  if (run) return { script: best, run, commands: commandsIn(run), insteadOf };
  const skip = `\`${insteadOf}\` ${sideEffectOf(commandsOf(best))}`;
  return { script: best, run: "", insteadOf, skip };
}

/** `type-check`, `type_check` and `typeCheck` are all `type:check`. */
function spelling(name: string): string {
  return name.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ":").toLowerCase();
}
