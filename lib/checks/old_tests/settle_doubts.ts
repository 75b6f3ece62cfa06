// Tells a test that was bent from one that changed with its code, by running it as it was.
import { isTestFile } from "../../catalog/paths.ts";
import { testOfSnapshot } from "../../catalog/test_idioms.ts";
import type { Check, CheckResult, ReportedFailure, Weakening } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { readRecord, writeRecord } from "../../state/records.ts";
import type { Folder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import type { Doubt } from "../../weakening/doubts.ts";
import type { TextReading } from "../../weakening/find_weakening.ts";
import { caseAt, caseNamedIn } from "../../weakening/test_cases.ts";
import { recallOnTree } from "../run/results.ts";
import { planReplay, type Replay } from "./plan_replay.ts";
import { replay } from "./replay.ts";

/** What became of a test as it was. One that could not be run has none. */
type Outcome = "passes" | NonNullable<Weakening["evidence"]>;

export interface Evidence {
  checks: Check[];
  results: CheckResult[];
  reported: ReportedFailure[];
  /** The files that the agent had changed when it was sent back. */
  changedByThen: string[];
  root: Folder;
}

export async function settleDoubts(reading: TextReading, evidence: Evidence, scope: TurnScope) {
  const outcomes = await outcomesOf(reading, evidence, scope);
  const failing = evidence.results.flatMap(({ blame }) => blame?.failures ?? []);
  return reading.doubts.flatMap((doubt, index) => {
    if (isAmong(doubt, failing)) return verdictOn(doubt) ?? [];
    const tests = evidence.reported.filter(({ kind }) => kind === "test");
    // Where a runner's output is not read, a test first touched after the block answers for it.
    const followsUnreadBlock = tests.length > 0 && !tests.some(({ file, name }) => file || name) &&
      evidence.changedByThen.length > 0 && !evidence.changedByThen.includes(doubt.file.path);
    const wasReported = isAmong(doubt, tests) || followsUnreadBlock && !doubt.isFaint;
    return verdictOn(doubt, outcomes[index] ?? (wasReported ? "was failing" : undefined)) ?? [];
  });
}

function verdictOn(
  { weakening, isFaint, isReplaced }: Doubt,
  outcome?: Outcome,
): Weakening | undefined {
  const { kind } = weakening;
  if (kind === "test left with its subject") return weakening;
  if (!outcome) return isFaint ? undefined : weakening;
  const checksLess = kind === "test removed" ? !isReplaced : !kind.endsWith(" changed");
  if (outcome !== "passes") {
    return { ...weakening, evidence: outcome, blocks: outcome === "was failing" || checksLess };
  }
  // Nothing is hidden today, but the person should know of a test that can no longer fail.
  return checksLess && kind !== "test loosened" ? { ...weakening, blocks: false } : undefined;
}

/** Whether one of the failures is that of a test which the edit bears on. */
function isAmong({ edit, file }: Doubt, failures: Omit<ReportedFailure, "kind">[]): boolean {
  const own = failures.filter((failure) =>
    failure.file === (testOfSnapshot(file.path) ?? file.path)
  );
  if (edit?.was.name === undefined) {
    return own.length > 0 && (!edit || edit.file.was.cases.length > 0);
  }
  const { was, now } = edit.file;
  // Where a test fails inside a library, its runner may give only its name and its program.
  const unplaced = failures.filter(({ file: given = "", line }) =>
    line === undefined && (!isTestFile(given) || file.path.endsWith(`/${given}`))
  );
  return [...own, ...unplaced].some((failure) => {
    // A subtest or a table's row has a name that no text holds. A compiler's error has none.
    const isComputed = failure.name && !caseNamedIn(failure, [...was.cases, ...now.cases]);
    const test = isComputed ? caseAt(was, failure.line ?? 0) : caseNamedIn(failure, was.cases);
    return test?.name === edit.was.name;
  });
}

/** In the order of the doubts. Each content is run once, however often the agent stops on it. */
async function outcomesOf(reading: TextReading, evidence: Evidence, scope: TurnScope) {
  const { session, project, turn: { baseline, tree }, signal } = scope;
  if (!baseline || !tree) return [];
  const plan = await planReplay(reading, evidence.checks, evidence.results, evidence.root);
  if (!plan.runs.length) return [];
  const key = nameFor(JSON.stringify([baseline, tree, reading.doubts.map((one) => one.weakening)]));
  const record = session.projectPath(project.root, "old-tests.json");
  const known = readRecord<{ key: string; outcomes: (Outcome | null)[] }>(record);
  if (known?.key === key) return known.outcomes;
  const found = await runOldTests(plan, evidence, scope);
  const outcomes = reading.doubts.map((doubt) => found.get(doubt) ?? null);
  if (!signal.aborted) writeRecord(record, { key, outcomes });
  return outcomes;
}

async function runOldTests(plan: Replay, evidence: Evidence, scope: TurnScope) {
  const outcomes = new Map<Doubt, Outcome>();
  const unreported = new Set<Doubt>();
  const now = await replay(plan, "old tests on new code", scope);
  for (const [doubt, failures] of now) {
    const wasReported = failures.some(({ file, name }) =>
      evidence.reported.some((one) => one.file === file && one.name === name)
    );
    outcomes.set(doubt, !failures.length ? "passes" : wasReported ? "was failing" : "fails now");
    if (failures.length && !wasReported) unreported.add(doubt);
  }

  const unknown = limited(plan, (doubt) => unreported.has(doubt));
  unknown.runs = (await Promise.all(
    unknown.runs.map(async (run) => await passedBefore(run.check, evidence, scope) ? [] : run),
  )).flat();
  const changesOnlyTests = scope.turn.changes.every(({ path }) =>
    plan.texts.has(path) && isTestFile(path)
  );
  const before = changesOnlyTests ? now : await replay(unknown, "old tests on old code", scope);
  for (const doubt of unknown.runs.flatMap(({ questions }) => questions).map((one) => one.doubt)) {
    const failedThen = (name: string) => before.get(doubt)?.some((old) => old.name === name);
    if (now.get(doubt)!.some(({ name }) => failedThen(name))) outcomes.set(doubt, "was failing");
  }

  // A test can fail for being run alone, or in a copy. Then its new form does too.
  const accused = limited(
    plan,
    (doubt) =>
      unreported.has(doubt) && !!doubt.file.after && before.get(doubt)?.length !== 0 &&
      !["test removed", "test skipped"].includes(doubt.weakening.kind) &&
      !!verdictOn(doubt, outcomes.get(doubt))?.blocks,
  );
  for (const [doubt, failures] of await replay(accused, "new tests on new code", scope)) {
    if (failures.length) outcomes.delete(doubt);
  }
  return outcomes;
}

/** The plan, without the runs that answer none of the wanted doubts. */
function limited(plan: Replay, isWanted: (doubt: Doubt) => boolean): Replay {
  const runs = plan.runs.map(({ check, questions }) => (
    { check, questions: questions.filter(({ doubt }) => isWanted(doubt)) }
  ));
  return { ...plan, runs: runs.filter(({ questions }) => questions.length) };
}

async function passedBefore({ name, folder }: Check, { checks }: Evidence, scope: TurnScope) {
  const whole = checks.find((check) => check.name === name && check.folder === folder)!;
  return (await recallOnTree(scope.project, whole, scope.turn.baseline!))?.status === "passed";
}
