import { ecosystemNamed } from "../catalog/ecosystems/mod.ts";
import { languageOf } from "../catalog/languages/mod.ts";
import type { Language } from "../catalog/types.ts";
import type { Check, CheckResult, Verification } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import type { Scope } from "../model/project.ts";
import type { Change, Turn } from "../model/turn.ts";
import { stepsOfCheck, workOf } from "../scripts/resolve.ts";
import { claim } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { Folder } from "../system/folder.ts";
import { nameFor } from "../system/hash.ts";
import { mayBeAgents } from "../turn/authors.ts";
import { readTree } from "../turn/tree.ts";
import { findChecks } from "./find/find_checks.ts";
import type { Found } from "./find/found.ts";
import { rememberChecks } from "./find/remembered_checks.ts";
import { keyOf, labelOf } from "./label.ts";
import { readOwed } from "./owed.ts";
import { noteReported } from "./reported.ts";
import { contentOf, hasFinishedInTime, recallResult } from "./run/results.ts";
import { filesRewrittenDuring, noteSighting, unlessRewriter } from "./run/rewriters.ts";
import { announce, runChecks, type RunChecksOptions } from "./run/run_checks.ts";
import { leftOutResult, mergePinned, selectChecks } from "./select/select_checks.ts";
import { weakeningsOf } from "./weakenings.ts";

export interface Work extends Omit<TurnScope, "turn"> {
  /** Without a turn, every check runs and no failure is anyone's. */
  turn?: Turn;
  /** The parts that are not wanted. */
  without?: { checks?: boolean; weakenings?: boolean };
  /** Only checks of these kinds run. */
  kinds?: Check["kind"][];
  /** Runs a check even when its pass is known. */
  fresh?: boolean;
  /** Is given the checks before they start, and gives what to call with each result. */
  watch?(checks: Check[]): (result: CheckResult) => void;
}

const MAX_ROUNDS = 3;

/** Runs the checks that some work calls for, and finds what it broke and what it weakened. */
export async function verify(work: Work): Promise<Verification> {
  const { project, config, turn, without } = work;
  const current = await findChecks(project, config);
  if (turn) rememberChecks(project, config, current);
  const found = mergePinned(current, turn?.pinnedChecks);
  const { checks, root } = found;
  const wanted = checks.filter(({ kind }) => work.kinds?.includes(kind) ?? true);
  const ran = without?.checks ? [] : await runSelected({ ...found, checks: wanted }, work);
  if (!turn) return { checks, results: ran, unread: [], weakenings: [] };

  const scope = { ...work, turn };
  const results = await judged(ran, scope, root);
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
  return { checks, results, unread: unreadLanguages(turn, results, root), weakenings };
}

/** The results with their blame, and after each whose failures are old, that of what those hid. */
async function judged(results: CheckResult[], scope: TurnScope, root: Folder, round = 1) {
  if (!results.some(({ status }) => status === "failed" || status === "could not run")) {
    return [...results];
  }
  const { remainderOf, withBlame } = await import("./blame/blame.ts");
  const blamed = await withBlame(results, scope);
  const remainders = round < MAX_ROUNDS
    ? blamed.flatMap((result) => remainderOf(result, root) ?? [])
    : [];
  const { project, turn: { tree }, signal } = scope;
  const more = await runChecks(remainders, {
    ...scope,
    content: tree && contentOf(project, tree, signal),
  });
  const later: CheckResult[] = await judged(more, scope, root, round + 1);
  return [...blamed, ...later];
}

/** A command of the person's own, or a program that gate does not know, may read anything. */
function unreadLanguages({ changes }: Turn, results: CheckResult[], root: Folder): string[] {
  const changed = changes.filter((change) => mayBeAgents(change) && change.status !== "deleted");
  const languages = new Set(changed.flatMap(({ path }) => languageOf(path) ?? []));
  const isRead = (language: Language) => ({ check }: CheckResult) =>
    !check.detected || ecosystemNamed(check.ecosystem)?.language === language ||
    workOf(stepsOfCheck(check, root)).some(({ tool }) =>
      !tool || tool.detect?.in.language === language ||
      !ecosystemNamed(check.ecosystem)?.language && !tool.detect
    );
  return results.length
    ? [...languages].filter((language) => !results.some(isRead(language))).map(({ name }) => name)
    : [];
}

async function runSelected(found: Found, work: Work): Promise<CheckResult[]> {
  const { project, turn, signal } = work;
  const { selected, skipped } = await selectChecks(
    found,
    turn?.baseline && changesToCheck(turn, work),
  );
  const tree = turn || !project.gitFolder
    ? turn?.tree
    : await readTree(project.root, signal).catch(() => undefined);
  const onResult = work.watch?.([...selected, ...skipped.map(({ check }) => check)]);
  const content = tree && contentOf(project, tree, signal);
  const options = { ...work, content, onResult, retries: !!turn };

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

/** The turn's changes, with those that git does not see and those whose failures are still owed. */
function changesToCheck({ changes, unseen = [] }: Turn, scope: Scope): Change[] {
  const more = [...unseen, ...readOwed(scope)?.paths ?? []];
  return [...changes, ...more.map((path): Change => ({ path, status: "modified" }))];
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
