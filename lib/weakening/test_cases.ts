// A file of tests, cut into its cases and the code around them.
import { languageOf } from "../catalog/languages/mod.ts";
import { isTestFile } from "../catalog/paths.ts";
import { splitSource } from "../catalog/split_source.ts";
import { patternOfName } from "../catalog/tools/_selecting.ts";
import { lineCounter } from "../text/lines.ts";
import { endOfBlock, type Statement, statementsIn } from "./statements.ts";

export interface LineRange {
  line: number;
  lastLine: number;
}

export interface TestCase extends LineRange {
  file: string;
  /** Undefined for the code around a file's cases: its imports, set-up and helpers. */
  name?: string;
  /** With its decorators. */
  statements: Statement[];
}

export interface TestFile {
  /** A case within another is part of that one. */
  cases: TestCase[];
  frame: TestCase;
  /** The lines that hold test code. Undefined where tests lie scattered in source. */
  region?: LineRange;
}

const DECORATOR = /^(@|#\[|\[[A-Z])/;

export function canHoldTests(path: string): boolean {
  return isTestFile(path) || !!languageOf(path)?.hasInlineTests;
}

export function readTestFile(file: string, text: string): TestFile {
  const openings = openingsIn(file, text);
  const all = openings.length || isTestFile(file)
    ? statementsIn(file, text, new Set(openings.map(({ line }) => line)))
    : [];
  const cases: TestCase[] = [];
  let end = 0;
  for (const { name, line, nameLine } of openings) {
    if (line <= (cases.at(-1)?.lastLine ?? 0)) continue;
    let [start, head] = [end, end];
    while (all[start + 1]?.line <= line) start++;
    while (all[head + 1]?.line <= nameLine) head++;
    while (start > end && DECORATOR.test(all[start - 1].text)) start--;
    end = endOfBlock(all, head);
    const statements = all.slice(start, end);
    cases.push({ file, name, statements, ...rangeOf(statements) });
  }
  const own = isTestFile(file) ? all : testModule(all, cases);
  const inCases = new Set(cases.flatMap(({ statements }) => statements));
  const statements = own.filter((statement) => !inCases.has(statement));
  const region = own.length ? rangeOf(own) : undefined;
  return { cases, frame: { file, statements, ...rangeOf(statements) }, region };
}

export function statementsOf({ frame, cases }: TestFile): Statement[] {
  return [frame, ...cases].flatMap(({ statements }) => statements);
}

export function caseAt({ cases }: TestFile, line: number): TestCase | undefined {
  return cases.find((test) => isWithin(test, line));
}

export function isWithin(range: LineRange | undefined, line: number): boolean {
  return !!range && range.line <= line && line <= range.lastLine;
}

/** The case with the longest name that the failure's own holds, other than in its file's path. */
export function caseNamedIn(failure: { name?: string; file?: string }, cases: TestCase[]) {
  const name = failure.name?.replace(failure.file ?? "", "") ?? "";
  return cases
    .filter((test) => new RegExp(`(?<!\\w)${patternOfName(test.name!)}(?!\\w)`).test(name))
    .sort((a, b) => b.name!.length - a.name!.length)[0];
}

/** Without its name. */
export function bodyOf({ statements, name = "" }: TestCase): string {
  return statements.map(({ text }) => text).join("\n").replace(name, "");
}

function openingsIn(file: string, text: string) {
  const pattern = languageOf(file)?.testCase;
  if (!pattern || text.search(pattern) < 0) return [];
  const { code, codeAndStrings } = splitSource(file, text);
  const lineAt = lineCounter(text);
  return [...codeAndStrings.matchAll(pattern)].flatMap(({ 0: opening, index, groups }) => {
    const start = index + opening.search(/\S/);
    if (code[start] === " ") return [];
    return {
      name: groups!.name,
      line: lineAt(start),
      nameLine: lineAt(index + opening.length - 1),
    };
  });
}

/** The one block of a source file that holds all its tests. */
function testModule(all: Statement[], cases: TestCase[]): Statement[] {
  const outermost = (statement: Statement): Statement =>
    statement.parent ? outermost(statement.parent) : statement;
  const [block, ...more] = new Set(cases.map(({ statements }) => outermost(statements[0])));
  if (!block || more.length || block === cases[0].statements[0]) return [];
  return all.slice(all.indexOf(block), endOfBlock(all, all.indexOf(block)));
}

function rangeOf(statements: Statement[]): LineRange {
  return { line: statements[0]?.line ?? 1, lastLine: statements.at(-1)?.lastLine ?? 1 };
}
