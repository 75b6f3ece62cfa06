import type { Check, CheckResult, Verification } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import type { Scope } from "../model/project.ts";
import type { Tree, Turn } from "../model/turn.ts";
import { claim } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { readTree } from "../turn/tree.ts";
import { findWeakening } from "../weakening/find_weakening.ts";
import { findChecks } from "./find/find_checks.ts";
import type { Found } from "./find/found.ts";
import { keyOf } from "./label.ts";
import { hasFinishedInTime, recallResult } from "./run/results.ts";
import { announce, runChecks } from "./run/run_checks.ts";
import { mergePinned, selectChecks } from "./select/select_checks.ts";

export interface Work extends Omit<TurnScope, "turn"> {
  /** Without a turn, every check runs and no failure is anyone's. */
  turn?: Turn;
  /** The parts that are not wanted. */
  without?: { checks?: boolean; weakenings?: boolean };
  /** Runs a check even when its pass is known. */
  fresh?: boolean;
  /** Is given the checks before they start, and gives what to call with each result. */
  watch?(checks: Check[]): (result: CheckResult) => void;
}

/** Runs the checks that some work calls for, and finds what it broke and what it weakened. */
export async function verify(work: Work): Promise<Verification> {
  const { project, config, turn, without } = work;
  const found = mergePinned(await findChecks(project, config), turn?.pinnedChecks);
  const ran = without?.checks ? [] : await runSelected(found, work);
  const verification = { checks: found.checks, results: ran, weakenings: [], adjustments: [] };
  if (!turn) return verification;

  const scope = { ...work, turn };
  const results = ran.some(({ status }) => status === "failed")
    ? await (await import("./blame/blame.ts")).withBlame(ran, scope)
    : ran;
  const weakened = !without?.weakenings && await findWeakening(scope, found.checks, found.root);
  return { ...verification, results, ...weakened };
}

async function runSelected(found: Found, work: Work): Promise<CheckResult[]> {
  const { project, turn, signal } = work;
  const { selected, skipped } = await selectChecks(found, turn?.baseline && turn.changes);
  const tree = turn || !project.gitFolder
    ? turn?.tree
    : await readTree(project.root, signal).catch(() => undefined);
  const onResult = work.watch?.([...selected, ...skipped.map(({ check }) => check)]);
  const options = { ...work, tree, onResult };

  const unrun = [...skipped];
  const worthRunning: Check[] = [];
  for (const check of selected) {
    const note = "it has never finished in time, so it was not run";
    if (turn && await isHopeless(check, options)) {
      unrun.push({ check, status: "timed out", ms: 0, note });
    } else worthRunning.push(check);
  }
  for (const result of unrun) announce(result, options);
  const results = await runChecks(worthRunning, options);
  for (const { check, status } of turn ? results : []) {
    if (status === "timed out") claim(timedOutMark(check, work));
  }
  return [...results, ...unrun];
}

/** It timed out in this session and has never been seen to finish, so waiting again is no use. */
async function isHopeless(check: Check, scope: Scope & { tree?: Tree }): Promise<boolean> {
  const { project, tree } = scope;
  if (!exists(timedOutMark(check, scope)) || hasFinishedInTime(project, check)) return false;
  return !tree || (await recallResult(project, check, tree))?.status !== "passed";
}

function timedOutMark(check: Check, { session, project }: Scope): string {
  return session.projectPath(project.root, "timed-out", nameFor(keyOf(check) + check.timeout));
}
