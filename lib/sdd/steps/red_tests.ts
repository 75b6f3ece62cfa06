// Tests that a task wrote in order to fail. They are excused until the plan in which they are due ends.
import { basename, extname, join } from "@std/path";
import { isTestFile } from "../../catalog/paths.ts";
import { keyOf } from "../../checks/label.ts";
import type { CheckResult, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { readText } from "../../system/files.ts";
import { changedTexts } from "../../weakening/changed_texts.ts";
import { bodyOf, canHoldTests, caseNamedIn, readTestFile } from "../../weakening/test_cases.ts";
import { plansToRun } from "../open_plans.ts";
import type { Task } from "../planning/parse_plan.ts";
import { type LoadedPlan, reread } from "../planning/phases.ts";
import { endsRed, isGreen, mentions } from "../planning/task_intent.ts";
import { readPhaseProgress, type RedTests } from "../progress.ts";
import type { PlanRun } from "../run.ts";

/** What a linter says of code that does not exist yet. */
const NOT_WRITTEN =
  /unresolved|undefined|not defined|cannot find|no.name.in|import.error|no.member|unsafe/i;

/** The tests that the task has written or changed, if it is one whose tests may fail. */
export async function redTestsOf(run: PlanRun, task: Task, scope: TurnScope): Promise<RedTests[]> {
  if (!endsRed(task)) return [];
  const files = (await changedTexts(scope, canHoldTests)).filter(({ after }) => after);
  const addsOnlyTests = scope.turn.changes.every(({ path, by }) =>
    by !== "agent" || isTestFile(path)
  );
  const earlier = readPhaseProgress(run).red ?? [];
  return files.flatMap(({ path, before, after }) => {
    const bodies = new Set(
      readTestFile(path, before).cases.map((test) => test.name + bodyOf(test)),
    );
    const { cases } = readTestFile(path, after);
    const old = cases.filter((test) => bodies.has(test.name + bodyOf(test))).map(({ name }) =>
      name!
    );
    if (!isTestFile(path) && old.length === cases.length) return [];
    const waiting = earlier.find((tests) => tests.path === path);
    return {
      path,
      old: old.filter((name) => waiting?.old.includes(name) ?? true),
      due: duePlan(run, task, path),
      unread: addsOnlyTests ? [] : undefined,
    };
  });
}

/**
 * The task's own plan, unless that leaves the code to a later one, as a plan that only sets up a
 * phase's tests does.
 */
function duePlan(run: PlanRun, task: Task, path: string): string {
  const coding = run.plan.tasks.slice(task.number).filter(writesCode);
  if (coding.some((later) => isGreen(later) || mentions(later, path))) return run.plan.id;
  const plans = laterPlans(run);
  const naming = plans.findLast(({ tasks }) =>
    tasks.some((t) => writesCode(t) && mentions(t, path))
  );
  return (naming ?? (coding.length ? run.plan : plans.at(-1)) ?? run.plan).id;
}

/** Tells whether tests must pass once `task` is done, or without one at the end of the plan. */
export function dueTest(run: PlanRun, task?: Task): (red: RedTests) => boolean {
  const remaining = task ? run.plan.tasks.slice(task.number) : [];
  if (task && endsRed(task) || remaining.some(({ kind }) => kind === "auto")) return () => false;
  const later = laterPlans(run).map(({ id }) => id);
  return ({ due }) => !later.includes(due);
}

/** Those of `red` that a failed check shows failing, and whether nothing else fails in it. */
export function redIn({ check, status, blame }: CheckResult, red: RedTests[], root: string) {
  if (status !== "failed" || !blame || !red.length) return { failing: [], onlyRed: false };
  if (!blame.failures.length) {
    // Output that gate cannot read is put down to the tests if the check broke when only they changed.
    const failing = red.filter(({ unread }) =>
      unread?.includes(keyOf(check)) ||
      unread?.length === 0 && blame.fresh && !isOfStyle(check.kind)
    );
    return { failing, onlyRed: failing.length > 0 };
  }
  const files = red.map((tests) => {
    const text = readText(join(root, tests.path), MAX_FILE_BYTES) ?? "";
    return { tests, cases: readTestFile(tests.path, text).cases };
  });
  const holderOf = (failure: Failure) => {
    if (isOfStyle(check.kind) && !NOT_WRITTEN.test([failure.name, ...failure.message].join())) {
      return;
    }
    return files.find(({ tests: { path, old }, cases }) => {
      const name = caseNamedIn(failure, cases)?.name;
      // Tests may run from where a compiler has put them.
      const isInFile = failure.file === path ||
        (failure.file ? isBuiltFrom(path, failure.file) : name !== undefined);
      return isInFile && !old.includes(name!);
    })?.tests;
  };
  const holders = blame.failures.map(holderOf);
  return {
    failing: red.filter((tests) => holders.includes(tests)),
    onlyRed: holders.every(Boolean),
  };
}

/** A last task, for tests that are due and that the plan's own tasks have left failing. */
export function closingTasks(run: PlanRun): Task[] {
  const key = "closing";
  const paths = (readPhaseProgress(run).red ?? []).filter(dueTest(run)).map(({ path }) => path);
  if (!paths.length && !run.progress.tasks[key]) return [];
  return [{
    ...run.plan.tasks.at(-1)!,
    number: run.plan.tasks.length + 1,
    key,
    kind: "auto",
    name: "Make the failing tests pass",
    step: "green",
    testFirst: false,
    files: [],
    commands: [],
    sections: [{
      tag: "done",
      text: `The code is written, and these pass as they are: ${paths.join(", ")}`,
    }],
  }];
}

/** As `dist-test/cart/a.test.js` is from `src/cart/a.test.ts`. */
function isBuiltFrom(source: string, file: string): boolean {
  const stemOf = (path: string) => basename(path, extname(path));
  return stemOf(source) === stemOf(file) && extname(source) !== extname(file);
}

function writesCode(task: Task): boolean {
  return task.kind === "auto" && !endsRed(task);
}

function isOfStyle(kind: string): boolean {
  return kind === "lint" || kind === "format";
}

function laterPlans(run: PlanRun): LoadedPlan[] {
  return plansToRun(run.project.root, { ...run, phase: reread(run.phase) })
    .filter(({ path }) => path !== run.plan.path);
}
