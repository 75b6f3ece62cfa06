// Which version of each changed test may run in a copy. Code that the turn took out of a test may
// be the very code that did harm, so it is never run again.
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import { IMPORT } from "../../catalog/test_idioms.ts";
import type { Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { changedTexts } from "../../weakening/changed_texts.ts";
import { compareTests } from "../../weakening/compare_tests.ts";
import { canHoldTests, caseNamedIn, isWithin, type TestCase } from "../../weakening/test_cases.ts";

export interface TestCodePlan {
  /** Files that stay as they are now, where the rest of the turn is undone. */
  kept: string[];
  /** Files of which neither version can be run. */
  dropped: string[];
  /** A file of shared test code that was rewritten. Then no test can be run. */
  rewrittenSupport?: string;
  /** Old tests lie in source that is restored, so only tests that are named may run. */
  needsSelection: boolean;
  /** Whether the failure is in a test case, or among imports, that the turn added or changed. */
  isInChangedCase(failure: Failure): boolean;
}

export async function planTestCode(scope: TurnScope): Promise<TestCodePlan> {
  const changed = await changedTexts(scope, (path) => canHoldTests(path) && isCodeFile(path));
  // Each file is compared by itself, since a case that moved is put back where it was.
  const compared = changed.map((file) => compareTests([file]));
  const changedCases = compared.flatMap(({ edits, added }) => [
    ...added,
    ...edits.flatMap(({ now }) => now?.name === undefined ? [] : now),
  ]);
  /** By file whose imports changed: its cases. A failure in none of them is one to load the file. */
  const reimporting = new Map<string, TestCase[]>();
  const plan: TestCodePlan = {
    kept: [],
    dropped: [],
    needsSelection: false,
    isInChangedCase(failure) {
      const { file = "", line = 0 } = failure;
      const holds = (test: TestCase) => test.file === file && isWithin(test, line);
      const cases = reimporting.get(file);
      return changedCases.some(holds) ||
        !!cases && !cases.some(holds) && !caseNamedIn(failure, cases);
    },
  };
  for (const { files: [{ path, status, was, now }], edits } of compared) {
    if (!edits.some(({ gone }) => gone.length)) continue;
    const around = edits.filter((edit) => edit.was.name === undefined)
      .flatMap(({ gone, came }) => [...gone, ...came]);
    if (around.some(({ code }) => IMPORT.test(code))) reimporting.set(path, now.cases);
    if (!isTestFile(path)) plan.needsSelection = true;
    else if (status === "deleted") plan.kept.push(path);
    else if (!was.cases.length) plan.rewrittenSupport = path;
    else (around.every(({ code }) => IMPORT.test(code)) ? plan.kept : plan.dropped).push(path);
  }
  return plan;
}
