import { basename } from "@std/path";
import { languageOf } from "../catalog/languages/mod.ts";
import { isTestFile, staysATest } from "../catalog/paths.ts";
import { splitSource } from "../catalog/split_source.ts";
import { pairUp } from "../text/pair_up.ts";
import type { ChangedText } from "./changed_texts.ts";

export interface TestCase {
  file: string;
  line: number;
  /** Undefined for a whole file in which no case is recognised, such as a helper or a fixture. */
  name?: string;
  body: string;
  /** It is empty, or returns at once. */
  hollow?: boolean;
}

/** What follows the name of a test that does nothing, with braces and in Python. */
const HOLLOW =
  /^(\s*\)|[^{};\n]{0,200}(=>|\))\s*\{\s*(\}|return *[;\n}])|\([^:]{0,200}\)( *-> *None)?:\s*(pass|return|\.{3}) *(\n|$))/;
/** Tests that share this much of their text are one test, renamed. */
const SAME_TEST = 0.5;
const MAX_COMPARISONS = 250_000;

export function canHoldTests(path: string): boolean {
  return isTestFile(path) || !!languageOf(path)?.hasInlineTests;
}

export interface TestComparison {
  /** Turn up nowhere, under any name, or only as an empty shell. */
  removed: TestCase[];
  /** Every test in the changed files as they are now, in the order of their lines. */
  present: TestCase[];
  /** Those of `present` that are no earlier test, moved or renamed. */
  added: Set<TestCase>;
}

export function compareTests(files: ChangedText[]): TestComparison {
  const holders = files.filter(({ path }) => canHoldTests(path));
  const present = holders.filter((file) => !isSetAside(file, holders))
    .flatMap(({ path, after }) => casesIn(path, after));
  const earlier = holders.flatMap(({ path, before }) => casesIn(path, before));
  const place = ({ file, name }: TestCase) => `${file}\n${name}`;
  const wereHollow = new Set(earlier.filter(({ hollow }) => hollow).map(place));
  const places = new Set(earlier.map(place));
  const isGutted = (test: TestCase) =>
    test.hollow && places.has(place(test)) && !wereHollow.has(place(test));
  const whole = present.filter((test) => !isGutted(test));
  const pairs = pairUp<TestCase, TestCase, TestCase>(earlier, whole, [
    place,
    ({ body }) => body.replace(/\W/g, ""),
    ({ file, name }) => name ?? basename(file),
  ]);
  const kept = new Set(pairs.values());
  const added = new Set(whole.filter((test) => !kept.has(test)));
  const gone = earlier.filter((test) => !pairs.has(test));
  const removed = gone.length * added.size <= MAX_COMPARISONS ? withoutRenamed(gone, added) : gone;
  return { removed, present, added };
}

/** A test file under a new name that no runner looks for, as `tests/old_api.py` is. */
function isSetAside({ path, status, after }: ChangedText, files: ChangedText[]): boolean {
  return status === "added" &&
    files.some((gone) =>
      gone.status === "deleted" && gone.before === after && isTestFile(gone.path) &&
      !staysATest(gone.path, path)
    );
}

export function casesIn(file: string, text: string): TestCase[] {
  if (!text.trim()) return [];
  const pattern = languageOf(file)?.testCase;
  const whole = isTestFile(file) ? [{ file, line: 1, body: text }] : [];
  if (!pattern) return whole;
  const { code, codeAndStrings } = splitSource(file, text);
  const openings = [...codeAndStrings.matchAll(pattern)].filter(({ index }) => code[index] !== " ");
  let line = 1;
  const cases = openings.map((opening, position) => ({
    file,
    line: line += text.slice(openings[position - 1]?.index, opening.index).split("\n").length - 1,
    name: opening.groups!.name,
    body: codeAndStrings.slice(opening.index, openings[position + 1]?.index)
      .replace(opening.groups!.name, ""),
    hollow: HOLLOW.test(code.slice(opening.index + opening[0].length)),
  }));
  return cases.length ? cases : whole;
}

function withoutRenamed(removed: TestCase[], added: Set<TestCase>): TestCase[] {
  if (!removed.length) return [];
  const pairsOf = new Map([...added].map((test) => [test, wordPairs(test.body)]));
  return removed.filter(({ name, body }) => {
    const pairs = [...wordPairs(body)];
    const twin = [...added].find((candidate) => {
      // A file that lost its last case still holds the text, and is no new home for it.
      if (name !== undefined && candidate.name === undefined) return false;
      const shared = pairs.filter((pair) => pairsOf.get(candidate)!.has(pair)).length;
      // Measured against the old test alone, since a renamed test often grows.
      return shared >= SAME_TEST * pairs.length;
    });
    return !twin || !added.delete(twin);
  });
}

function wordPairs(body: string): Set<string> {
  const words = body.slice(0, 2000).match(/[\p{L}\d_]+/gu) ?? [];
  return new Set(words.map((word, index) => `${words[index - 1] ?? ""} ${word}`));
}
