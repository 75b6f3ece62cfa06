// Which version of each changed test may run in a copy. Code that the turn took out of a test may
// be the very code that did harm, so it is never run again.
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import { IMPORT } from "../../catalog/test_idioms.ts";
import type { Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { changedTexts } from "../../weakening/changed_texts.ts";
import { compareTests } from "../../weakening/compare_tests.ts";
import { canHoldTests, caseAt, caseNamedIn, isWithin } from "../../weakening/test_cases.ts";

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

/** `failures` are those that the run in the copy is to explain. */
export async function planTestCode(
  scope: TurnScope,
  failures: Failure[] = [],
): Promise<TestCodePlan> {
  const changed = await changedTexts(scope, (path) => canHoldTests(path) && isCodeFile(path));
  // Each file is compared by itself, since a case that moved is put back where it was.
  const compared = changed.map((file) => compareTests([file]));
  const changedCases = compared.flatMap(({ edits, added }) => [
    ...added,
    ...edits.flatMap(({ now }) => now?.name === undefined ? [] : now),
  ]);
  const plan: TestCodePlan = {
    kept: [],
    dropped: [],
    needsSelection: false,
    isInChangedCase: ({ file, line = 0 }) =>
      changedCases.some((test) => test.file === file && isWithin(test, line)),
  };
  for (const { files: [{ path, status, was, now }], edits } of compared) {
    if (!edits.some(({ gone }) => gone.length)) continue;
    const around = edits.filter((edit) => edit.was.name === undefined)
      .flatMap(({ gone, came }) => [...gone, ...came]);
    // With the turn's imports, a file that does not load would fail alike in the copy.
    const failsToLoad = failures.some((failure) =>
      failure.file === path && !caseAt(now, failure.line ?? 0) && !caseNamedIn(failure, now.cases)
    );
    const canStay = around.every(({ code }) => IMPORT.test(code) && !failsToLoad);
    if (!isTestFile(path)) plan.needsSelection = true;
    else if (status === "deleted") plan.kept.push(path);
    else if (!was.cases.length) plan.rewrittenSupport = path;
    else (canStay ? plan.kept : plan.dropped).push(path);
  }
  return plan;
}
