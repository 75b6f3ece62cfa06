// What a command does besides checking, and the same command without that.
import { HAZARD_VARIABLES, HAZARDS } from "../catalog/hazards.ts";
import { USUAL_FLAGS } from "../catalog/tools/others.ts";
import type { Effect, Hazard } from "../catalog/types.ts";
import { Folder } from "../system/folder.ts";
import { lookUp } from "../text/fields.ts";
import { hasFlag } from "../text/parse_options.ts";
import { resolveCommand, type Step, workOf } from "./resolve.ts";
import { rewrite, type StepEdit } from "./rewrite.ts";

const EFFECTS: Effect[] = [...HAZARDS, "never ends", "rewrites files", "installs programs"];
const PRINTERS = ["echo", "printf"];

/** What makes these steps unfit for a check, such as "rewrites files". */
export function effectOf(steps: Step[]): Effect | undefined {
  const found = new Set(steps.flatMap((step) => effectsOfStep(step).map(({ effect }) => effect)));
  return EFFECTS.find((effect) => found.has(effect));
}

/** Whether the effect reaches beyond the checkout, so that only the person can ask for it. */
export function isHazard(effect?: Effect): effect is Hazard {
  return HAZARDS.some((hazard) => hazard === effect);
}

/** `words` are the arguments that bring an effect about. With none, the tool itself does. */
function effectsOfStep(step: Step): { effect: Effect; words: string[] }[] {
  const { tool, rest, args, env, from, isConditional } = step;
  const byVariable = Object.keys(env).flatMap((name) => lookUp(HAZARD_VARIABLES, name) ?? []);
  if (byVariable.length) return [{ effect: byVariable[0], words: [] }];
  // A shell script often fixes or installs only when it is asked to, or something is missing.
  const isOptional = isConditional && from.some(({ script }) => script && !script.name);
  if (isOptional && !isHazard(tool?.effect) || PRINTERS.includes(args[0])) return [];
  const flagged = EFFECTS.flatMap((effect) =>
    [...USUAL_FLAGS[effect] ?? [], ...tool?.flags?.[effect] ?? []]
      .map((flag) => ({ effect, words: wordsOfFlag(rest, flag) }))
  ).filter(({ words }) => words.length);
  const isSwitchedOff = tool?.unless?.some((flag) => rest.includes(flag) || hasFlag(rest, flag)) ||
    tool?.effect === "uses the development database" && namesTests(step);
  return tool?.effect && !isSwitchedOff
    ? [{ effect: tool.effect, words: [] }, ...flagged]
    : flagged;
}

/** The arguments that switch `flag` on. A word that is no option counts only as a subcommand. */
function wordsOfFlag(args: string[], flag: string): string[] {
  const [name, takesValue] = flag.split(" ");
  const at = args.findIndex((word) => word.split("=")[0] === name);
  if (at < 0 || args[at].endsWith("=false") || args[at + 1] === "false") return [];
  if (/^[a-z]+$/.test(name) && at > 0) return [];
  return args.slice(at, at + (takesValue && !args[at].includes("=") ? 2 : 1));
}

/** The same work with no effect, as shell text, where its tools have such a form. */
export function harmlessForm(command: string, folder: Folder): string | undefined {
  const text = rewrite(command, folder, (step) => effectsOfStep(step).length > 0, harmlessEdit);
  const steps = text ? resolveCommand(text, folder).steps : [];
  return workOf(steps).length && !effectOf(steps) ? text : undefined;
}

function harmlessEdit(step: Step): StepEdit | undefined {
  const { kind, harmlessWith } = step.tool ?? {};
  const effects = effectsOfStep(step);
  // Another suite in the same script does not need one that reaches beyond the checkout.
  if (effects.some(({ effect }) => isHazard(effect))) return kind === "test" ? "omit" : undefined;
  if (!kind || kind === "format" && !harmlessWith) return undefined;
  return { drop: effects.flatMap(({ words }) => words), add: harmlessWith ? [harmlessWith] : [] };
}

/** As in `NODE_ENV=test knex migrate:latest` and `dotenv -e .env.test -- prisma db push`. */
function namesTests({ args, env, caller }: Step): boolean {
  const isLaunched = caller && !caller.bodies?.some(({ script }) => script);
  return [...args.slice(1), ...Object.values(env)].some((word) => /(\b|_)test/i.test(word)) ||
    !!isLaunched && namesTests(caller);
}
