import { join } from "@std/path";
import type { Check, CheckResult, Verification } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import type { Scope } from "../model/project.ts";
import type { Change, Turn } from "../model/turn.ts";
import { claim } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { mayBeAgents } from "../turn/authors.ts";
import { readTree } from "../turn/tree.ts";
import { findChecks } from "./find/find_checks.ts";
import type { Found } from "./find/found.ts";
import { rememberChecks } from "./find/remembered_checks.ts";
import { planFor, suitsRunningAhead } from "./focus/plan.ts";
import { gapsOf } from "./gaps.ts";
import { keyOf, labelOf, wholeOf } from "./label.ts";
import { readOwed } from "./owed.ts";
import { hasFinishedInTime } from "./run/history.ts";
import { type Content, contentOf, recallResult } from "./run/results.ts";
import { filesRewrittenDuring, noteSighting, unlessRewriter } from "./run/rewriters.ts";
import { announce, runChecks, type RunChecksOptions } from "./run/run_checks.ts";
import {
  leftOutResult,
  mergePinned,
  selectChecks,
  type Selection,
} from "./select/select_checks.ts";
import { noteReported } from "./reported.ts";
import { weakeningsOf } from "./weakenings.ts";
import { settle } from "./settle.ts";
import { readUnverified, withUnverified } from "./unverified.ts";

export interface Work extends Omit<TurnScope, "turn"> {
  /** Without a turn, every check runs and no failure is anyone's. */
  turn?: Turn;
  /** The parts that are not wanted. */
  without?: { checks?: boolean; weakenings?: boolean };
  /** Only checks of these kinds run. */
  kinds?: Check["kind"][];
  /** Runs a check even when its pass is known. */
  fresh?: boolean;
  /** Someone is waiting: last time's failures run first, and a failure soon ends the other checks. */
  hurry?: {
    /** What the changes reach is enough for now. The rest is then the caller's to run. */
    mayDefer: boolean;
    quietSince?: number;
  };
  /** Is given the checks before they start, and gives what to call with each result. */
  watch?(checks: Check[]): (result: CheckResult) => void;
}

/** Runs the checks that some work calls for, and finds what it broke and what it weakened. */
export async function verify(work: Work): Promise<Verification> {
  const { project, config, turn, without } = work;
  const current = await findChecks(project, config);
  if (turn) rememberChecks(project, config, current);
  const found = mergePinned(current, turn?.pinnedChecks);
  const { checks, root } = found;
  const wanted = checks.filter(({ kind }) => work.kinds?.includes(kind) ?? true);
  const owing = turn && work.hurry ? await withUnverified(turn, work) : turn;
  const ran = without?.checks
    ? []
    : await runSelected({ ...found, checks: wanted }, { ...work, turn: owing });
  if (!turn) return { checks, results: ran, gaps: [], weakenings: [] };

  const scope = { ...work, turn };
  const results = [...ran];
  const weakenings = without?.weakenings ? [] : await weakeningsOf(scope, found, results);
  noteReported(scope, results);
  for (const result of ran) {
    // A check that never wrote before, and whose workings the turn changed, was made to.
    const files = turn.tree ? filesRewrittenDuring(result, turn.tree) : [];
    if (files.length && weakenings.some(({ kind }) => /^(script|setting) /.test(kind))) {
      const name = labelOf(result.check);
      weakenings.push({ kind: "check rewrites files", blocks: true, file: files[0], name });
    } else if (await noteSighting(result, scope, root)) {
      results.push(leftOutResult(unlessRewriter(result.check, root)));
    }
  }
  const gaps = await gapsOf(turn.changes.filter(mayBeAgents), results, found);
  return { checks, results, rest: restOf(ran), gaps, weakenings };
}

/** Starts those of a stop's checks that may run before it, so that it finds their results. */
export async function runAhead(work: Work & TurnScope, allowed: { tests: boolean }) {
  const { project, config, turn, signal } = work;
  const found = mergePinned(await findChecks(project, config), turn.pinnedChecks);
  const content = contentOf(project, turn.tree!, signal);
  const { selected } = await plannedChecks(found, {
    ...work,
    turn: await withUnverified(turn, work),
  }, content);
  const fit = selected.filter((check) => suitsRunningAhead(check, found.root, project, allowed));
  return await runChecks(fit, { ...work, content, inBackground: true });
}

/** The wholes of the parts that passed, or whose failures are all old. */
function restOf(results: CheckResult[]): Check[] {
  return results.filter(({ check, status }) =>
    check.covers && ["passed", "failed"].includes(status)
  )
    .map(({ check }) => wholeOf(check));
}

async function plannedChecks(found: Found, work: Work, content?: Content): Promise<Selection> {
  const { project, session, turn, hurry } = work;
  const changes = turn?.baseline && changesToCheck(turn, work);
  const selection = await selectChecks(found, changes);
  if (!hurry || !changes) return selection;
  const planning = {
    project,
    session,
    content,
    changes: selection.code ?? changes,
    mayDefer: hurry.mayDefer && !turn.unseen?.length,
  };
  const selected = await Promise.all(
    selection.selected.map((check) => planFor(check, found, planning)),
  );
  return { ...selection, selected };
}

async function runSelected(found: Found, work: Work): Promise<CheckResult[]> {
  const { project, turn, signal } = work;
  const tree = turn || !project.gitFolder
    ? turn?.tree
    : await readTree(project.root, signal).catch(() => undefined);
  const content = tree && contentOf(project, tree, signal);
  const { selected, skipped } = await plannedChecks(found, work, content);
  const onResult = work.watch?.([...selected, ...skipped.map(({ check }) => check)]);
  const options = {
    ...work,
    content,
    onResult,
    retries: !!turn,
    quietSince: work.hurry?.quietSince,
  };

  const unrun = [...skipped];
  const worthRunning: Check[] = [];
  for (const check of selected) {
    const note = "it has never finished in time, so it was not run";
    if (turn && await isHopeless(check, options)) {
      unrun.push({ check, status: "timed out", ms: 0, note });
    } else worthRunning.push(check);
  }
  for (const result of unrun) announce(result, options);
  const results = turn
    ? await settle(worthRunning, { ...options, turn, endsEarly: !!work.hurry }, found.root)
    : await runChecks(worthRunning, options);
  for (const { check, status } of turn ? results : []) {
    if (status === "timed out") claim(timedOutMark(check, work));
  }
  return [...results, ...unrun];
}

/** The turn's changes, with those that git does not see and those whose failures are still owed. */
function changesToCheck({ changes, unseen = [] }: Turn, scope: Scope): Change[] {
  const owed = [readOwed(scope), readUnverified(scope.project)].flatMap((one) => one?.paths ?? []);
  const known = new Set(changes.map(({ path }) => path));
  const more = [...unseen, ...owed].filter((path) => !known.has(path));
  return [
    ...changes,
    ...more.map((path): Change => ({
      path,
      status: exists(join(scope.project.root, path)) ? "modified" : "deleted",
    })),
  ];
}

/** It timed out in this session and has never been seen to finish, so waiting again is no use. */
async function isHopeless(check: Check, scope: RunChecksOptions): Promise<boolean> {
  const { project, content } = scope;
  if (!exists(timedOutMark(check, scope)) || hasFinishedInTime(project, check)) return false;
  return !content || (await recallResult(project, check, content))?.status !== "passed";
}

function timedOutMark(check: Check, { session, project }: Scope): string {
  return session.projectPath(project.root, "timed-out", nameFor(keyOf(check) + check.timeout));
}
