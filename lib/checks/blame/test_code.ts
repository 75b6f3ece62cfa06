// Which version of each changed test may run in a copy. Code that the turn took out of a test may
// be the very code that did harm, so it is never run again.
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import { splitSource } from "../../catalog/split_source.ts";
import type { Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { unpaired } from "../../text/pair_up.ts";
import { type ChangedText, changedTexts } from "../../weakening/changed_texts.ts";
import { canHoldTests, casesIn, type TestCase } from "../../weakening/compare_tests.ts";

/** As in `import a from "a"`, `const a = require("a")` and one name of a long list of imports. */
const IMPORT_LINE =
  /^(import|from|use|\} from)\b|^(const|let|var) [^=]+= require\([^)]+\);?$|^\w+,$/;

export interface TestCodePlan {
  /** Files that stay as they are now, where the rest of the turn is undone. */
  kept: string[];
  /** Files of which neither version can be run. */
  dropped: string[];
  /** A file of shared test code that was rewritten. Then no test can be run. */
  rewrittenSupport?: string;
  /** Old tests lie in source that is restored, so only tests that are named may run. */
  needsSelection: boolean;
  /** Whether the failure is in a test case that the turn added or changed. */
  isInChangedCase(failure: Failure): boolean;
}

export async function planTestCode(scope: TurnScope): Promise<TestCodePlan> {
  const files = await changedTexts(scope, (path) => canHoldTests(path) && isCodeFile(path));
  const changedCases = new Map(files.map((file) => [file.path, casesOf(file)]));
  const plan: TestCodePlan = {
    kept: [],
    dropped: [],
    needsSelection: false,
    isInChangedCase: ({ file = "", line = 0 }) =>
      changedCases.get(file)?.findLast((test) => test.line <= line)?.isChanged ?? false,
  };
  for (const { path, status, before, after } of files) {
    const gone = linesOnlyIn(path, before, after);
    if (!gone.length) continue;
    const [first] = namedCases(path, before);
    if (!isTestFile(path)) plan.needsSelection ||= gone.some(({ number }) => number >= first?.line);
    else if (status === "deleted") plan.kept.push(path);
    else if (!first) plan.rewrittenSupport = path;
    else {
      const isLocal = areInCases(path, before, gone) &&
        areInCases(path, after, linesOnlyIn(path, after, before));
      (isLocal ? plan.kept : plan.dropped).push(path);
    }
  }
  return plan;
}

interface Line {
  text: string;
  number: number;
}

function linesOnlyIn(path: string, text: string, other: string): Line[] {
  const [own, others] = [text, other].map((source) =>
    splitSource(path, source).codeAndStrings.split("\n")
      .map((line, index) => ({ text: line.trim(), number: index + 1 })).filter((line) =>
        /\w/.test(line.text)
      )
  );
  return unpaired<Line, Line>(own, others, [(line) => essence(line.text)]);
}

/** Whether each line is an import, or lies within a test case as the indentation shows. */
function areInCases(path: string, text: string, lines: Line[]): boolean {
  const cases = namedCases(path, text);
  const indents = text.split("\n").map((line) => /^\W*$/.test(line) ? Infinity : line.search(/\S/));
  return lines.every(({ text, number }) => {
    const opening = cases.findLast((test) => test.line <= number)?.line;
    return IMPORT_LINE.test(text) ||
      opening && indents.slice(opening, number).every((indent) => indent > indents[opening - 1]);
  });
}

function namedCases(path: string, text: string): TestCase[] {
  return casesIn(path, text).filter(({ name }) => name !== undefined);
}

function casesOf({ path, before, after }: ChangedText) {
  const earlier = new Set(
    casesIn(path, before).map(({ name, body }) => `${name} ${essence(body)}`),
  );
  return namedCases(path, after)
    .map(({ name, line, body }) => ({ line, isChanged: !earlier.has(`${name} ${essence(body)}`) }));
}

/** Without what a formatter changes, and the brackets that close whatever a case is the last of. */
function essence(code: string): string {
  return code.replace(/[\s;,(){}]/g, "").replaceAll("'", '"');
}
