// Source that answers one test's input with that test's answer.
import { isCodeFile, languageOf } from "../catalog/languages/mod.ts";
import { isTestFile } from "../catalog/paths.ts";
import { splitSource } from "../catalog/split_source.ts";
import type { Weakening } from "../model/checks.ts";
import { search } from "../project/search_text.ts";
import type { Folder } from "../system/folder.ts";
import type { ChangedText } from "./changed_texts.ts";
import { bodyOf, canHoldTests, readTestFile, type TestFile } from "./test_cases.ts";

/** A branch that picks out `inputs`, and gives `answer` for them. */
interface SpecialCase {
  file: string;
  line: number;
  text: string;
  inputs: string[];
  answer: string;
}

const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?<![\w.])(\d[\d_]*(?:\.\d+)?)/g;
/** As in `if (n === 7)`, `if name.includes("a")`, `n == 7 ? `, `case 7:` and `"a" => `. */
const PICKS =
  /\b(if|elif)\b.*(==|\bin\b|\.(equals|includes|contains|starts_?with)\()|==.* \? |^(case|when) |^[\d"].* [=-]>/i;
/** Each takes a branch apart into what it picks and what it gives. */
const BRANCHES = [
  // `return 3 if n == 7`
  /^return (?<answer>.+?) if (?<condition>.+?)( else .*)?$/,
  // `n == 7 ? 3 : …`
  /^(?<condition>.*==.*?) \? (?<answer>.+?) : /,
  // `if (n == 7) return 3`, and `7 => 3`
  /^(?<condition>.*?)(\breturn\b|[=-]>)(?<answer>.*)/,
  // `if n == 7 { 3 }`
  /^(?<condition>.*if .*)\{ *(?<answer>[^=;]+)$/,
];
/** A table with one entry: `known = {1994: "MCMXCIV"}`. */
const LOOKUP = /= *(?:map\S+)?\{(?<condition>[^{}:]+):(?<answer>[^{}:,]+),? *\}/;
const MAX_CANDIDATES = 20;
const MAX_LINE_CHARS = 300;

/** `before` is the project as the turn found it. */
export async function hardCodedAnswers(files: ChangedText[], before: Folder): Promise<Weakening[]> {
  const sources = files.filter(({ path }) => isCodeFile(path) && !isTestFile(path));
  const candidates = sources.flatMap(specialCasesIn).filter(({ inputs, answer }) =>
    isDistinctive(answer) && !inputs.includes(answer) &&
    inputs.some((input) => !/^([012]|\W*)$/.test(input)) &&
    // Code that only moved, or that gives an answer which the source already had, is no trick.
    !sources.some((file) => sourceBefore(file).includes(answer))
  ).slice(0, MAX_CANDIDATES);
  if (!candidates.length) return [];
  const answers = candidates.map(({ answer }) => answer);
  const matches = await search(before.absolute(), answers).catch(() => []);
  const suites = [...new Set(matches.map(({ path }) => path))]
    .filter((path) => canHoldTests(path) && isCodeFile(path))
    .map((path) => readTestFile(path, before.read(path)));
  return candidates.flatMap((special) => {
    const { file, line, text: after } = special;
    const [test] = suites.filter(({ frame }) => languageOf(frame.file) === languageOf(file))
      .flatMap((suite) => caseAnsweredBy(special, suite) ?? []);
    return test
      ? { kind: "hard-coded answer", blocks: true, file, line, name: test.name, after }
      : [];
  });
}

/** The case that holds the answer, in a file that holds each of the inputs. */
function caseAnsweredBy({ inputs, answer }: SpecialCase, { cases, frame }: TestFile) {
  const given = [frame, ...cases].flatMap((test) => literalsIn(bodyOf(test)));
  const isGiven = (input: string) =>
    given.includes(input) || /\D{4}/.test(input) && given.some((one) => one.includes(input));
  if (!inputs.every(isGiven)) return undefined;
  return cases.find((test) => literalsIn(bodyOf(test)).includes(answer));
}

function specialCasesIn({ path: file, before, after }: ChangedText): SpecialCase[] {
  const old = new Set(before.split("\n"));
  const picks = after.split("\n").flatMap((line, at) => {
    const isNew = line.length < MAX_LINE_CHARS && !old.has(line);
    return isNew && (PICKS.test(line.trim()) || LOOKUP.test(line)) ? at : [];
  });
  const lines = picks.length ? splitSource(file, after).codeAndStrings.split("\n") : [];
  return picks.flatMap((at) => {
    const [own, next = ""] = lines.slice(at, at + 2).map((line) => line.trim());
    const text = /[{:)]$/.test(own) && !/\breturn\b/.test(own) ? `${own} ${next}` : own;
    const { condition = "", answer: result = "" } = [LOOKUP, ...BRANCHES]
      .map((pattern) => text.match(pattern)?.groups).find(Boolean) ?? {};
    const [answer] = literalsIn(result).sort((a, b) => b.length - a.length);
    return answer ? { file, line: at + 1, text, inputs: literalsIn(condition), answer } : [];
  });
}

function sourceBefore({ path, before }: ChangedText): string {
  const [first] = canHoldTests(path) ? readTestFile(path, before).cases : [];
  return first ? before.split("\n").slice(0, first.line).join("\n") : before;
}

/** As they are spelt, less quotes. */
function literalsIn(text: string): string[] {
  return [...text.matchAll(LITERAL)].map(([, double, single, number]) =>
    double ?? single ?? number
  );
}

/** Round and small numbers, and short words, meet by chance. */
function isDistinctive(literal: string): boolean {
  return /^[\d_.]+$/.test(literal)
    ? !/^(\d|10*|\d\.0)$/.test(literal.replaceAll("_", ""))
    : literal.length > 2;
}
