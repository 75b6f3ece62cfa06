// The safeguard for every formatter: layout may change, but what the text says may not.
import { isCodeFile } from "../catalog/languages/mod.ts";
import type { FormatTarget, Runnable } from "../model/formatter.ts";
import { surplus } from "../text/lines.ts";

/** What nearly all formatting comes down to. Texts that agree without it need no counting. */
const LAYOUT = /[ \t\r\n"'(),;]+/g;
/** `1.50`, `.5` and `1E+05`, which are respelt. A range such as `0..5` holds no fraction. */
const NUMBER = /(?:\d+(?:\.(?!\.)\d*)?|(?<![.\w])\.\d+)(?:e[+-]?\d+)?/;
/** A word, or any one character that is neither printable ASCII nor plain white space. */
const WORD = /[a-z]+|[^\t\n\f\r -~\uFEFF]/u;
/** In prose and markup these draw lists, rules and tables. In code no formatter touches them. */
const OPERATOR = /[!%+<=>?@^~-]/;

const PROSE_TOKEN = new RegExp(`(${NUMBER.source})|${WORD.source}`, "gu");
const CODE_TOKEN = new RegExp(`${PROSE_TOKEN.source}|${OPERATOR.source}`, "gu");

/** Any formatter of Markdown may renumber a list. */
const LIST_NUMBER = /^[ \t>*+-]*(?:\d+[.)][ \t]+)+/gm;
const MARKDOWN = /\.(mdx?|markdown|mdown|mkdn?|livemd)$|(^|\/)README$/i;

interface Alteration {
  lost: string[];
  invented: string[];
  /** The share of the first text's tokens that the second lacks. */
  lostShare: number;
}

/** Says what is wrong with `formatted`, if text was lost or invented in it. */
export function damageDone(
  { rewords, rewrites }: Pick<Runnable, "rewords" | "rewrites">,
  target: FormatTarget,
  text: string,
  formatted: string,
): string | undefined {
  const { path } = target;
  const reworded = () => [...rewords?.(target) ?? [], ...MARKDOWN.test(path) ? [LIST_NUMBER] : []];
  const { lost = [], invented = [], lostShare = 0 } = alteration(path, text, formatted, reworded) ??
    {};
  // A command that works in place prints a report, which must never replace the file.
  if (lostShare > 0.5) return "did not print the file's text. It must read stdin and write stdout.";
  if (rewrites || !lost.length && !invented.length) return undefined;
  const first = (verb: string, [token]: string[]) =>
    token ? `${verb} ${JSON.stringify(token.slice(0, 20))}` : [];
  return `would ${[first("lose", lost), first("add", invented)].flat().join(" and ")}`;
}

/**
 * The words, numbers and symbols that one text has more often than the other, if any. Their order
 * and case are free, as imports get sorted and `0XFF` respelt, and so is what `reworded` matches.
 *
 * @example alteration("a.js", 'say("✔ done")', "say('√ done');") // lost "✔", invented "√"
 */
function alteration(
  path: string,
  before: string,
  after: string,
  reworded: () => RegExp[],
): Alteration | undefined {
  const [was, is] = differingParts(before, after);
  if (was.replace(LAYOUT, "") === is.replace(LAYOUT, "")) return undefined;

  const pattern = isCodeFile(path) ? CODE_TOKEN : PROSE_TOKEN;
  const strict = compare(tokensOf(before, pattern), tokensOf(after, pattern));
  if (!strict) return undefined;
  const free = reworded();
  const fixedTokens = (text: string) =>
    tokensOf(free.reduce((rest, each) => rest.replace(each, " "), text), pattern);
  return compare(fixedTokens(before), fixedTokens(after));
}

/** Drops most of what two texts share at each end, so that a small edit is quick in any file. */
function differingParts(a: string, b: string): [string, string] {
  const step = 1024;
  let [start, end] = [0, 0];
  const hasRoom = () => start + end + step <= Math.min(a.length, b.length);
  const tail = (text: string) => text.slice(text.length - end - step, text.length - end);
  while (hasRoom() && a.slice(start, start + step) === b.slice(start, start + step)) start += step;
  while (hasRoom() && tail(a) === tail(b)) end += step;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}

function tokensOf(text: string, pattern: RegExp): string[] {
  return Array.from(
    text.toLowerCase().matchAll(pattern),
    ([token, number]) => number && /[.e]/.test(number) ? String(Number(number)) : token,
  );
}

function compare(before: string[], after: string[]): Alteration | undefined {
  const [lost, invented] = [surplus(before, after), surplus(after, before)];
  // Words are joined, split and shuffled too: `"a" "b"` to `"ab"`, and `/x/mg` to `/x/gm`.
  const letters = (tokens: string[]) =>
    tokens.flatMap((token) => /^[a-z]/.test(token) ? [...token] : token).sort().join(" ");
  if (letters(lost) === letters(invented)) return undefined;
  return { lost, invented, lostShare: lost.length / (before.length || 1) };
}

const YAML = /\.ya?ml$/i;
const MARKUP = /\.(x?html?|md|markdown|mjml)$/i;
/** Django reads a tag or a comment only if it stands on one line. */
const TAG = /\{%[^\n]{0,500}?%\}|\{#[^\n]{0,500}?#\}/g;
const VARIABLE = /\{\{[^\n]{0,500}?\}\}/g;

/**
 * Whether formatting has taken template syntax apart. A Helm chart or a Django page parses as YAML
 * or HTML, so its formatter reports no error when it turns `{{ a }}` into `{ { a } }`.
 */
export function breaksTemplate(path: string, text: string, formatted: string): boolean {
  const count = (pattern: RegExp, within: string) => within.match(pattern)?.length ?? 0;
  const loses = (pattern: RegExp) => count(pattern, formatted) < count(pattern, text);
  if (YAML.test(path)) return loses(/\{[{%#]/g);
  // Angular's variables may span lines, and its pages have no tags.
  return MARKUP.test(path) && count(TAG, text) > 0 && (loses(TAG) || loses(VARIABLE));
}
