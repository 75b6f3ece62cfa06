// Runs the tests that a turn changed as they were, in a copy of the project.
import { dirname } from "@std/path";
import { missingIn } from "../../catalog/missing.ts";
import { isTestFile } from "../../catalog/paths.ts";
import type { Check, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { log } from "../../state/log.ts";
import { claim } from "../../state/records.ts";
import { exists } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { messageOf } from "../../system/user_error.ts";
import { startOf } from "../../turn/snapshot.ts";
import type { Doubt } from "../../weakening/doubts.ts";
import { caseAt, caseNamedIn, readTestFile, type TestCase } from "../../weakening/test_cases.ts";
import { planTestCode } from "../blame/test_code.ts";
import { whyNotUndoable } from "../blame/without_turn.ts";
import { runInCopy } from "../copy/run_in_copy.ts";
import { type OpenCopy, withCopy } from "../copy/with_copy.ts";
import { labelOf } from "../label.ts";
import { readFailures } from "../report/read_failures.ts";
import type { Question, Replay } from "./plan_replay.ts";

export type Setting = "old tests on new code" | "old tests on old code" | "new tests on new code";

/** For each doubt on which the run can be believed, the failures of its tests. */
export type Answers = Map<Doubt, Failure[]>;

export async function replay(plan: Replay, setting: Setting, scope: TurnScope): Promise<Answers> {
  const answers: Answers = new Map();
  const note = (text: string) =>
    log({
      type: "gate",
      message: `${setting}: ${text}`,
      project: scope.project.root,
      session: scope.session.id,
    });
  const runs = plan.runs.filter(({ check }) => !exists(slowMark(check, scope, "second")));
  const isEarlier = setting === "old tests on old code";
  if (!runs.length || isEarlier && await whyNotUndoable(scope)) return answers;
  // It shares its place with the copy in which failures are blamed, and so its tools' caches.
  await withCopy(
    { ...scope, since: isEarlier ? startOf(scope) : Infinity },
    "blame",
    async (copy) => {
      if (isEarlier) await undoSource(copy, plan, scope);
      if (setting !== "new tests on new code") await undoTests(copy, plan, isEarlier, scope);
      for (const { check, questions } of runs) {
        const { status, output = "", ms, doubt } = await runInCopy(check, copy, scope.signal);
        note(`${labelOf(check)} ${status} in ${(ms / 1000).toFixed(1)} s: ${check.run}`);
        if (status === "timed out" && !claim(slowMark(check, scope, "first"))) {
          claim(slowMark(check, scope, "second"));
        }
        const isBelieved = status === "passed" ||
          status === "failed" && !missingIn(output, plan.root.at(check.folder)).length;
        if (doubt || !isBelieved) continue;
        const { failures, complete } = readFailures(output, scope.project.root, check);
        for (const [doubt, own] of attribute(failures, questions, plan)) {
          if (own.length || complete || status === "passed") answers.set(doubt, own);
        }
      }
    },
  ).catch((error) => note(`no copy: ${messageOf(error)}`));
  return answers;
}

async function undoSource(copy: OpenCopy, plan: Replay, scope: TurnScope): Promise<void> {
  const { kept, dropped, rewrittenSupport } = await planTestCode(scope);
  if (rewrittenSupport && !plan.texts.has(rewrittenSupport)) {
    throw new Error(`the turn rewrote ${rewrittenSupport}`);
  }
  const isHeld = (path: string) => kept.includes(path) || dropped.includes(path);
  const changes = scope.turn.changes.filter(({ path, by }) => by !== "other" && !isHeld(path));
  await copy.restore(scope.turn.baseline!, changes);
  for (const path of dropped.filter((path) => !isAskedAbout(path, plan))) copy.put(path, null);
}

async function undoTests(copy: OpenCopy, plan: Replay, isEarlier: boolean, scope: TurnScope) {
  const doubts = plan.runs.flatMap(({ questions }) => questions).map(({ doubt }) => doubt);
  await copy.restore(
    scope.turn.baseline!,
    doubts.filter(({ edit }) => !edit).map(({ file }) => file),
  );
  for (const [path, text] of plan.texts) {
    if (isEarlier || doubts.some(({ file }) => file.path === path)) {
      copy.put(path, isEarlier ? text.onOldCode : text.onNewCode);
    }
  }
  // Where a package's tests are compiled together, one that moved must not be there twice.
  for (const { path, status } of scope.turn.changes) {
    if (
      status === "added" && isTestFile(path) &&
      readTestFile(path, plan.root.read(path)).cases.length
    ) {
      copy.put(path, null);
    }
  }
}

function isAskedAbout(path: string, { runs }: Replay): boolean {
  return runs.some(({ questions }) =>
    questions.some(({ tests }) => tests.some(({ file }) => file === path))
  );
}

/** Gives each doubt its tests' failures. One whose tests may not even have loaded is left out. */
function attribute(failures: Failure[], questions: Question[], { root }: Replay): Answers {
  const files = new Set(questions.flatMap(({ tests }) => tests.map(({ file }) => file)));
  const suites = [...files].map((file) => readTestFile(file, root.read(file)));
  const caseOf = (failure: Failure): TestCase | undefined => {
    const own = suites.find(({ frame }) => frame.file === failure.file);
    const named = caseNamedIn(failure, (own ? [own] : suites).flatMap(({ cases }) => cases));
    const placed = own && caseAt(own, failure.line ?? 0);
    // A compiler's error lies in a case too, but does not bear its name.
    return placed && caseNamedIn(failure, [placed]) || named;
  };
  const byCase = Map.groupBy(failures, caseOf);
  const unplaced = byCase.get(undefined) ?? [];
  const isOf = (test: TestCase | undefined) => ({ file, name }: { file: string; name?: string }) =>
    test?.file === file && test.name === name;
  const namesCase = ({ doubt }: Question) => doubt.edit?.was.name !== undefined;

  const answers: Answers = new Map();
  for (const question of questions) {
    const { doubt, tests } = question;
    // A case that was itself edited accounts for its failure, before what lies around it.
    const own = [...byCase].filter(([test]) =>
      tests.some(isOf(test)) &&
      (namesCase(question) ||
        !questions.some((other) => namesCase(other) && other.tests.some(isOf(test))))
    ).flatMap(([, found]) => found);
    const mayNotLoad = unplaced.some(({ file }) =>
      !file || !isTestFile(file) || tests.some((test) => dirname(test.file) === dirname(file))
    );
    if (own.length || !mayNotLoad) answers.set(doubt, own);
  }
  return answers;
}

/** A first timeout may come from a cold build. After a second, the session tries no more. */
function slowMark({ folder, name }: Check, { session, project }: TurnScope, time: string): string {
  return session.projectPath(project.root, "slow-replay", nameFor(`${folder} ${name} ${time}`));
}
