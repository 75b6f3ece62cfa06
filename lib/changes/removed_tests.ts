import { basename } from "@std/path";
import { isCodeFile, isTestFile } from "../project/file_kinds.ts";
import type { ChangedText } from "./changed_texts.ts";
import { isScript, splitSource } from "./split_source.ts";

interface TestCase {
  file: string;
  /** Undefined for a whole file in which no case is recognised, such as a helper or a fixture. */
  name?: string;
  body: string;
}

const SCRIPT_CASE = new RegExp(
  [
    /(?<![.\w])(?:Deno\.|t\.)?[xf]?(?:it|test|specify|step)/,
    /(?:\.(?:skip|only|todo|concurrent|serial|sequential|fails|failing|fixme|ignore)){0,3}/,
    /(?:\.(?:each|for|skipIf|runIf)\b[^]{0,3000}?[)`])?/,
    /\(\s{0,80}(?:\{\s{0,80}name: *)?(["'`])(?<name>(?:(?!\1)[^\\\n]|\\.){0,300})\1/,
  ].map(({ source }) => source).join(""),
  "g",
);
/** By extension: what opens a test case, with its name. */
const CASES: Record<string, RegExp> = {
  py: /\bdef +(?<name>test\w*)/g,
  go: /\bfunc +(?:\([^)\n]{0,80}\) *)?(?<name>(?:Test|Fuzz|Example)\w*)/g,
  rs: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^]{0,300}?\bfn +(?<name>\w+)/g,
  java: /@(?:Parameterized|Repeated)?Test\b[^]{0,400}?\bvoid +(?<name>\w+)/g,
  kt: /@(?:Parameterized|Repeated)?Test\b[^]{0,400}?\bfun +(?<name>\w+|`[^`\n]{1,200}`)/g,
};
/** Tests that share this much of their text are one test, renamed. */
const SAME_TEST = 0.5;
const MAX_COMPARISONS = 250_000;

/** Rust keeps tests inside its source files. */
export function canHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

/** One line for each file that lost tests which turn up nowhere else, under any name. */
export function removedTests(files: ChangedText[]): string[] {
  const holders = files.filter(({ path }) => canHoldTests(path));
  let gone = holders.flatMap(({ path, before }) => casesIn(path, before));
  let arrived = holders.flatMap(({ path, after }) => casesIn(path, after));
  const identities = [
    ({ file, name }: TestCase) => `${file}\n${name}`,
    ({ body }: TestCase) => body.replace(/\W/g, ""),
    ({ file, name }: TestCase) => name ?? basename(file),
  ];
  for (const identity of identities) {
    const unclaimed = Map.groupBy(arrived, identity);
    gone = gone.filter((test) => !unclaimed.get(identity(test))?.pop());
    arrived = [...unclaimed.values()].flat();
  }
  if (gone.length * arrived.length <= MAX_COMPARISONS) gone = withoutRenamed(gone, arrived);

  const byPath = new Map(holders.map((file) => [file.path, file]));
  return [...Map.groupBy(gone, ({ file }) => file)].flatMap(([path, tests]) => {
    const { status, after } = byPath.get(path)!;
    if (status === "deleted") return `${path}: deleted`;
    if (!after.trim()) return `${path}: emptied`;
    const names = tests.flatMap(({ name }) => name === undefined ? [] : `"${name}"`);
    const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
    return names.length ? `${path}: removed the test ${names.slice(0, 3).join(", ")}${more}` : [];
  });
}

function casesIn(file: string, text: string): TestCase[] {
  if (!text.trim()) return [];
  const pattern = isScript(file) ? SCRIPT_CASE : CASES[file.split(".").pop()!];
  const views = isCodeFile(file) && pattern instanceof RegExp && splitSource(file, text);
  const whole = isTestFile(file) ? [{ file, body: text }] : [];
  if (!views) return whole;
  const { code, codeAndStrings } = views;
  const openings = [...codeAndStrings.matchAll(pattern)].filter(({ index }) => code[index] !== " ");
  const cases = openings.map((opening, position) => ({
    file,
    name: opening.groups!.name,
    body: codeAndStrings.slice(opening.index, openings[position + 1]?.index)
      .replace(opening.groups!.name, ""),
  }));
  return cases.length ? cases : whole;
}

function withoutRenamed(gone: TestCase[], arrived: TestCase[]): TestCase[] {
  const candidates = new Set(arrived.map(({ name, body }) => ({ name, pairs: wordPairs(body) })));
  return gone.filter(({ name, body }) => {
    const pairs = wordPairs(body);
    const twin = [...candidates].find((candidate) => {
      // A file that lost its last case still holds the text, and is no new home for it.
      if (name !== undefined && candidate.name === undefined) return false;
      const shared = [...pairs].filter((pair) => candidate.pairs.has(pair)).length;
      // Measured against the old test alone, since a renamed test often grows.
      return shared >= SAME_TEST * pairs.size;
    });
    return !twin || !candidates.delete(twin);
  });
}

function wordPairs(body: string): Set<string> {
  const words = body.slice(0, 2000).match(/[\p{L}\d_]+/gu) ?? [];
  return new Set(words.map((word, index) => `${words[index - 1] ?? ""} ${word}`));
}
