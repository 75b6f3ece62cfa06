// A word first becomes a pattern, in which a backslash marks each character that was quoted.
import { expand } from "brace-expansion";
import { forEachChild } from "unbash";
import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { expandGlob } from "./_expand_glob.ts";
import { afford, deeper, type Frame, giveUp, subshell, valuesIn } from "./_frame.ts";
import { MAX_REPEATS } from "./limits.ts";
import { unescaped, wildcard } from "./wildcard.ts";
import { isKnown, UNKNOWN } from "./words.ts";

const FIELD_BREAK = "\uFDD0";
/** Keeps a field that holds only empty quotes. */
const QUOTES = "\uFDD1";
/** The characters that each part of a word counts for, beyond its own text. */
const PART_COST = 32;
const MAX_TRIMMED_CHARS = 1024;

/** The arguments that a word gives. */
export function expandWord(word: Word, frame: Frame): string[] {
  frame.run.steps++;
  if (!word.parts && word.text[0] !== "~") return [word.value];
  const pattern = patternOf(word, frame, false);
  const hasBraces = word.parts?.some(({ type }) => type === "BraceExpansion");
  return (hasBraces ? expandBraces(pattern, frame) : [pattern])
    .flatMap((choice) => withHome(choice, frame).split(FIELD_BREAK))
    .filter(Boolean)
    .flatMap((field) => expandGlob(field.replaceAll(QUOTES, ""), frame));
}

/** Expands `{a,b}` and `{1..3}`. The library reads nested braces again at each level. */
function expandBraces(pattern: string, frame: Frame): string[] {
  if (!afford(frame, pattern.length ** 2)) return [UNKNOWN];
  // It also takes one level of escapes off a backslash, which the glob still needs.
  const choices = expand(pattern.replaceAll("\\\\", "\\\\\\\\"), { max: MAX_REPEATS + 1 });
  frame.run.steps += choices.length;
  const fits = choices.length <= MAX_REPEATS && afford(frame, choices.join("").length);
  return fits ? choices : [giveUp(frame)];
}

/** The one text that a word gives in an assignment or a here-document. */
export function expandText(word: Pick<Word, "text" | "parts">, frame: Frame): string {
  return plain(withHome(patternOf(word, frame, true), frame));
}

/** Follows the commands inside a node whose own value does not matter, such as a `[[ ]]`. */
export function followSubstitutions(node: SyntaxNode, frame: Frame): string {
  frame.run.steps++;
  if (node.type === "Script") substitute(node, frame);
  else forEachChild(node, (child) => void followSubstitutions(child, frame));
  return UNKNOWN;
}

/** What a nested script prints. */
export function substitute(script: ParsedScript | undefined, frame: Frame): string {
  if (!script) return giveUp(frame);
  const inner = subshell(frame, { decidesStatus: false });
  return deeper(inner, (inner) => frame.run.follow(script, inner));
}

function patternOf(word: Pick<Word, "text" | "parts">, frame: Frame, whole: boolean): string {
  if (!afford(frame, word.text.length)) return UNKNOWN;
  if (!word.parts) return word.text.replaceAll("\\\n", "");
  return word.parts.map((part) => partPattern(part, frame, whole)).join("");
}

/** With `whole`, the values of expansions are neither split nor read as globs. */
function partPattern(part: WordPart, frame: Frame, whole: boolean): string {
  switch (part.type) {
    case "Literal":
    case "Glob":
      return part.text.replaceAll("\\\n", "");
    case "SingleQuoted":
    case "AnsiCQuoted":
      return QUOTES + quoted(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return QUOTES + quotedParts(part.parts, frame);
    case "BraceExpansion":
      return part.parts ? `{${patternOf(part, frame, whole)}}` : part.text;
    case "ExtendedGlob":
      // To zsh, `*(N)` is a `*` that may match nothing.
      return part.text === "*(N)" ? "*" : followSubstitutions(part, frame);
    case "ProcessSubstitution":
      substitute(part.script, frame);
      return "/dev/fd/63";
    default: {
      const values = valuesOf(part, frame);
      if (!afford(frame, values.reduce((sum, { length }) => sum + length + 1, 0))) return UNKNOWN;
      return values.map(whole ? quoted : splittable).join(FIELD_BREAK);
    }
  }
}

/** The text of parts that stand in double quotes or in a here-document. */
export function expandQuoted(parts: readonly WordPart[], frame: Frame): string {
  return plain(quotedParts(parts, frame));
}

function quotedParts(parts: readonly WordPart[], frame: Frame): string {
  return parts.map((part) => {
    if (!afford(frame, PART_COST + part.text.length)) return UNKNOWN;
    return part.type === "Literal" ? quoted(part.value) : partPattern(part, frame, true);
  }).join("");
}

function valuesOf(part: WordPart, frame: Frame): string[] {
  if (part.type === "SimpleExpansion") return variable(part.text.slice(1), frame) ?? [UNKNOWN];
  if (part.type === "ParameterExpansion") return parameter(part, frame);
  if (part.type !== "CommandExpansion") return [followSubstitutions(part, frame)];
  const output = substitute(part.script, frame);
  let end = output.length;
  while (output[end - 1] === "\n") end--;
  return [output.slice(0, end)];
}

function variable(name: string, { scope }: Frame, index = "0"): string[] | undefined {
  const values = valuesIn(scope, name);
  if (!values || /^[@*]$/.test(name) || /^[@*]$/.test(index)) return values;
  return [/^\d+$/.test(index) ? values[Number(index)] ?? "" : UNKNOWN];
}

function parameter(part: ParameterExpansionPart, frame: Frame): string[] {
  const { operation, index, prefix } = part;
  if (prefix) return [followSubstitutions(part, frame)];
  const values = variable(part.parameter, frame, index && expandText(index, frame));
  if (!operation) return values ?? [UNKNOWN];
  if (operation.type === "Default" && !operation.operator.endsWith("+")) {
    const fallback = expandText(operation.operand, frame);
    if (operation.operator.endsWith("?")) return values ?? [UNKNOWN];
    return !values || operation.operator[0] === ":" && !values.join("") ? [fallback] : values;
  }
  if (operation.type === "Remove") {
    const pattern = patternOf(operation.operand, frame, true).replaceAll(QUOTES, "");
    return (values ?? [UNKNOWN]).map((value) => trimmed(value, operation.operator, pattern));
  }
  if (operation.type === "Replace" && /^\/+$/.test(operation.operator)) {
    const [from, to] = [operation.pattern, operation.replacement].map((w) => expandText(w, frame));
    if (!values || !isKnown(from) || !/^[^*?[]+$/.test(from)) return [UNKNOWN];
    if (!afford(frame, values.join("").length * to.length)) return [UNKNOWN];
    const method = operation.operator === "/" ? "replace" : "replaceAll";
    return values.map((value) => value[method](from, () => to));
  }
  return [followSubstitutions(operation, frame)];
}

/** `${value#pattern}` and its three relatives. */
function trimmed(value: string, operator: string, pattern: string): string {
  const matcher = wildcard(pattern);
  if (!matcher || !isKnown(value + pattern) || value.length > MAX_TRIMMED_CHARS) return UNKNOWN;
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const at = operator[0] === "#" ? length : value.length - length;
    const [head, tail] = [value.slice(0, at), value.slice(at)];
    if (matcher.test(operator[0] === "#" ? head : tail)) return operator[0] === "#" ? tail : head;
  }
  return value;
}

function withHome(pattern: string, frame: Frame): string {
  return pattern.replace(/^~(\+|[\w-]*)(?=\/|$)/, (_, user) => {
    const name = user === "+" ? "PWD" : !user || user === Deno.env.get("USER") ? "HOME" : "?";
    return quoted(variable(name, frame)?.[0] ?? UNKNOWN);
  });
}

function quoted(text: string): string {
  return text.replace(/[\\*?[\]{},~]/g, "\\$&");
}

function splittable(text: string): string {
  return text.replace(/[\\{},~]/g, "\\$&").replace(/[ \t\n]+/g, FIELD_BREAK);
}

function plain(pattern: string): string {
  return unescaped(pattern).replaceAll(QUOTES, "").replaceAll(FIELD_BREAK, " ");
}
