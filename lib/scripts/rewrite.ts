// Changes single steps of a command. A script that holds one is written out in place of its call.

import type { SyntaxNode } from "unbash";
import type { ArgumentEdit, Body } from "../catalog/types.ts";
import { programOf } from "../shell/words.ts";
import { Folder } from "../system/folder.ts";
import { shellQuote } from "../text/shell_quote.ts";
import { resolveCommand, type Step, stepKey } from "./resolve.ts";

/** What becomes of a step: other arguments, or nothing at all. */
export type StepEdit = ArgumentEdit | "omit";

const MAX_NESTING = 4;
const MAX_CHARS = 20_000;

/**
 * `command` with each step that `isTarget` picks changed by `editOf`. Undefined when a step has no
 * edit, or lies where it cannot be reached, as in a shell script or a quoted text.
 *
 * @example // With "lint": "eslint --fix . && npm run lint:css"
 * rewrite("npm run lint", root, fixes, () => ({ drop: ["--fix"], add: [] }))
 * // "eslint . && npm run lint:css"
 */
export function rewrite(
  command: string,
  folder: Folder,
  isTarget: (step: Step) => boolean,
  editOf: (step: Step) => StepEdit | undefined,
): string | undefined {
  function rewriteText(body: Body, callers: string[]): string | undefined {
    const { steps } = resolveCommand(body.text, body.folder);
    if (!steps.some(isTarget)) return body.text;
    if (callers.length > MAX_NESTING || callers.includes(body.text)) return undefined;
    let { text } = body;
    const typed = Map.groupBy(steps, (step) => outermost(step).typed!);
    for (const [{ pos, end }, own] of [...typed].sort(([a], [b]) => b.pos - a.pos)) {
      if (!own.some(isTarget)) continue;
      const call = own.find(({ bodies }) => bodies?.some(({ script }) => script) || bodies?.[1]);
      const form = call ? writtenOut(call, [...callers, body.text]) : edited(own, body.text);
      if (form === undefined) return undefined;
      text = text.slice(0, pos) + form + text.slice(end);
    }
    return text.replace(/^(: && )+| && :(?= &&|$)/g, "");
  }

  function writtenOut({ bodies = [], folder, env, caller }: Step, callers: string[]) {
    const texts: string[] = [];
    for (const body of bodies) {
      // A launcher or a variable in front of the call would be lost.
      const isMovable = !body.needsRunner && body.folder === folder && !caller &&
        !Object.keys(env).length;
      const text = isMovable ? rewriteText(body, callers) : undefined;
      if (text === undefined && !body.isHook) return undefined;
      if (text) texts.push(/[;|]|\bcd /.test(text) ? `(${text})` : text);
    }
    return texts.join(" && ");
  }

  /** `steps` are one typed command: any launchers, and then the program. */
  function edited(steps: Step[], source: string): string | undefined {
    const step = steps.at(-1)!;
    const { prefix, name, suffix, args } = steps[0].typed!;
    const isInSight = [name!, ...args].some((word) => word.text.endsWith(programOf(step.args)));
    const edit = isInSight ? editOf(step) : undefined;
    if (edit === undefined || edit === "omit") return edit && ":";
    const isDropped = (word: SyntaxNode) => word.type === "Word" && edit.drop.includes(word.value);
    const words = [...prefix, name!, ...suffix];
    const kept = words.filter((word) => !isDropped(word)).map(({ pos, end }) =>
      source.slice(pos, end)
    );
    const at = words.findIndex(isDropped);
    return kept.toSpliced(at < 0 ? kept.length : at, 0, ...edit.add.map(shellQuote)).join(" ");
  }

  const text = rewriteText({ text: command, folder }, []);
  return text && text.length <= MAX_CHARS ? text : undefined;
}

/** The check's command with one of its steps changed. */
export function withStepEdited(command: string, folder: Folder, target: Step, edit: StepEdit) {
  return rewrite(command, folder, (step) => stepKey(step) === stepKey(target), () => edit);
}

function outermost(step: Step): Step {
  return step.caller ? outermost(step.caller) : step;
}
