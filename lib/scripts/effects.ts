// What a command does besides checking, and the same command without that.
import { USUAL_FLAGS } from "../catalog/tools/others.ts";
import type { Body, Effect } from "../catalog/types.ts";
import { Folder } from "../system/folder.ts";
import { hasFlag } from "../text/parse_options.ts";
import { resolveCommand, type Step } from "./resolve.ts";

const EFFECTS: Effect[] = ["never ends", "rewrites files", "installs programs"];
const PRINTERS = ["echo", "printf"];
const MAX_NESTING = 4;
const MAX_HARMLESS_CHARS = 1000;

/** What makes these steps unfit for a check, such as "rewrites files". */
export function effectOf(steps: Step[]): Effect | undefined {
  const found = new Set(steps.flatMap((step) => effectsOfStep(step).map(({ effect }) => effect)));
  return EFFECTS.find((effect) => found.has(effect));
}

/** `words` are the arguments that bring an effect about. With none, the tool itself does. */
function effectsOfStep(step: Step): { effect: Effect; words: string[] }[] {
  const { tool, rest, args, from, isConditional } = step;
  // A shell script often fixes or installs only when it is asked to, or something is missing.
  const isOptional = isConditional && from.some(({ script }) => script && !script.name);
  if (isOptional || PRINTERS.includes(args[0])) return [];
  const flagged = EFFECTS.flatMap((effect) =>
    [...USUAL_FLAGS[effect] ?? [], ...tool?.flags?.[effect] ?? []]
      .map((flag) => ({ effect, words: wordsOfFlag(rest, flag) }))
  ).filter(({ words }) => words.length);
  const isSwitchedOff = tool?.unless?.some((flag) => rest.includes(flag) || hasFlag(rest, flag));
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

/**
 * The same work with no effect, as shell text, where its tools have such a form. A script that
 * has an effect is written out in place of its call: `npm run lint` becomes `eslint .`.
 */
export function harmlessForm(command: string, folder: Folder): string | undefined {
  const text = harmlessText({ text: command, folder }, []);
  const isSound = text && text.length <= MAX_HARMLESS_CHARS &&
    !effectOf(resolveCommand(text, folder).steps);
  return isSound ? text : undefined;
}

function harmlessText(body: Body, callers: string[]): string | undefined {
  const { steps } = resolveCommand(body.text, body.folder);
  if (!effectOf(steps)) return body.text;
  if (callers.length > MAX_NESTING || callers.includes(body.text)) return undefined;
  let { text } = body;
  for (const step of steps.filter(({ from }) => from.length === 1).reverse()) {
    const { pos, end } = step.typed!;
    const own = resolveCommand(body.text.slice(pos, end), step.folder).steps;
    if (!effectOf(own)) continue;
    const call = own.find(({ bodies }) => bodies?.some(({ script }) => script) || bodies?.[1]);
    const form = call ? writtenOut(call, [...callers, body.text]) : reworded(step, own, body.text);
    if (form === undefined) return undefined;
    text = text.slice(0, pos) + form + text.slice(end);
  }
  return text;
}

function writtenOut({ bodies = [], folder, env }: Step, callers: string[]): string | undefined {
  const texts: string[] = [];
  for (const body of bodies) {
    const isMovable = !body.needsRunner && body.folder === folder && !Object.keys(env).length;
    const text = isMovable ? harmlessText(body, callers) : undefined;
    if (text === undefined && !body.isHook) return undefined;
    if (text) texts.push(/[;|]|\bcd /.test(text) ? `(${text})` : text);
  }
  return texts.join(" && ");
}

/** A command without the arguments that have an effect, if its tool only reports then. */
function reworded({ typed }: Step, steps: Step[], source: string): string | undefined {
  const step = steps.at(-1)!;
  const { kind, harmlessWith } = step.tool ?? {};
  if (!kind || kind === "format" && !harmlessWith) return undefined;
  const dropped = effectsOfStep(step).flatMap(({ words }) => words);
  const words = [...typed!.prefix, typed!.name!, ...typed!.suffix]
    .map(({ pos, end }) => source.slice(pos, end));
  const at = words.findIndex((word) => dropped.includes(word));
  const kept = words.filter((word) => !dropped.includes(word));
  return kept.toSpliced(at < 0 ? kept.length : at, 0, ...harmlessWith ? [harmlessWith] : []).join(
    " ",
  );
}
