import { escape } from "@std/regexp";
import type { Scripts } from "./_scripts.ts";
import { commandsIn, sideEffectOf, withoutSideEffects } from "./_side_effects.ts";

const CALLS_ONE =
  /\b(?:npm|pnpm|yarn|bun run|deno task|node --run)(?: +(?:run|run-script|-[\w-]+))* +([\w:.-]+)/g;
const PLAIN_CALL = /^(?:npm run|(?:pnpm|yarn)(?: run)?|bun run|deno task) (\S+)$/;
const CALLS_MANY = /\b(?:run-[sp]|npm-run-all2?|concurrently|conc)\s(.*)/;
/** As in `pnpm run "/^lint:/"`. */
const CALLS_BY_PATTERN = /\bpnpm run\b.*?["' ]\/\^?([\w:-]+)/;
const MAX_NESTING = 4;
const MAX_SAFE_FORM_CHARS = 1000;

/** The scripts of a package.json or the tasks of a deno.json. */
export function packageScripts(texts: Map<string, string>, invoke: Scripts["invoke"]): Scripts {
  const names = [...texts.keys()];
  const withHooks = (name: string) =>
    [`pre${name}`, name, `post${name}`].filter((each) => texts.has(each));
  const stepsOf = (name: string) => texts.get(name)!.split("&&").map((step) => step.trim());

  function calledBy(command: string): string[] {
    const prefix = command.match(CALLS_BY_PATTERN)?.[1];
    const globs = [
      ...[...command.matchAll(CALLS_ONE)].map(([, name]) => name),
      ...command.match(CALLS_MANY)?.[1].split(/[\s"']+/) ?? [],
      ...prefix ? [`${prefix}*`] : [],
    ].map((glob) => glob.replace(/^(npm|pnpm|yarn|bun):/, ""));
    return globs.flatMap((glob) => {
      if (!glob.includes("*")) return texts.has(glob) ? [glob] : [];
      const pattern = new RegExp(`^${glob.split(/\*+/).map(escape).join(".*")}$`);
      return names.filter((name) => pattern.test(name));
    });
  }

  function commandsFrom(first: string[], callers: string[] = []): string[] {
    const commands = new Set(first);
    for (const command of commands) {
      const scripts = calledBy(command).flatMap(withHooks).filter((s) => !callers.includes(s));
      for (const next of scripts.flatMap((s) => commandsIn(texts.get(s)!))) commands.add(next);
    }
    return [...commands];
  }

  function commandsOf(name: string): string[] {
    const scripts = withHooks(name);
    return commandsFrom(scripts.flatMap((script) => commandsIn(texts.get(script)!)), scripts);
  }

  const safeForms = new Map<string, string | undefined>();
  function safeFormOf(name: string, depth = 0): string | undefined {
    if (safeForms.has(name) || depth > MAX_NESTING) return safeForms.get(name);
    // A script that leads back to itself finds this, and so has no safe form.
    safeForms.set(name, undefined);
    const form = joined(
      withHooks(name).flatMap((script) => {
        const steps = stepsOf(script).map((step) => safeStep(step, depth));
        // A hook that only tidies up or installs can be done without.
        return script === name ? steps : steps.filter(Boolean);
      }),
    );
    safeForms.set(name, form);
    return form;
  }

  function safeStep(step: string, depth: number): string | undefined {
    const callees = calledBy(step);
    if (!callees.length) return withoutSideEffects(step);
    if (!sideEffectOf(commandsFrom(commandsIn(step)))) return step;
    return joined(callees.map((callee) => {
      const isFit = !safeForms.has(callee) && !sideEffectOf(commandsOf(callee));
      return isFit ? invoke(callee) : safeFormOf(callee, depth + 1);
    }));
  }

  function without(name: string, others: string[]) {
    const calleeOf = (step: string) =>
      others.find((other) => other === step.match(PLAIN_CALL)?.[1]);
    const own = stepsOf(name).filter((step) => !calleeOf(step));
    const removed = stepsOf(name).flatMap((step) => calleeOf(step) ?? []);
    // Only a plain chain of commands can be taken apart, and only npm knows what `$npm_…` holds.
    const isPlain = withHooks(name).length === 1 && !/[|;$]|\bcd /.test(texts.get(name)!);
    if (!isPlain || !own.length || !removed.length) return undefined;
    return { run: own.join(" && "), commands: commandsFrom(own, [name]), removed };
  }

  return { names, invoke, commandsOf, safeFormOf, without };
}

function joined(steps: (string | undefined)[]): string | undefined {
  const text = steps.join(" && ");
  return steps.includes(undefined) || text.length > MAX_SAFE_FORM_CHARS ? undefined : text;
}
