import { ecosystemNamed } from "../../catalog/ecosystems/mod.ts";
import { type Missing, missingIn } from "../../catalog/missing.ts";
import { USUAL_BAILS } from "../../catalog/tools/others.ts";
import type { Blame, Check, CheckResult, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import type { Tree } from "../../model/turn.ts";
import { builds, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { withStepEdited } from "../../scripts/rewrite.ts";
import { readText } from "../../system/files.ts";
import { Folder, rootFolder } from "../../system/folder.ts";
import { hasFlag } from "../../text/parse_options.ts";
import { startOf } from "../../turn/snapshot.ts";
import { keyOf, wholeOf } from "../label.ts";
import { owedName, readOwed } from "../owed.ts";
import { countFailures, readFailures } from "../report/read_failures.ts";
import { recallBefore, recallOnTree, type StoredResult } from "../run/results.ts";
import { newFailures, newLines, withoutShared } from "./new_failures.ts";
import type { EarlierRun, FailedCheck } from "./without_turn.ts";

/** Gives each required check that failed or could not run its blame. They share one copy. */
export async function withBlame(results: CheckResult[], scope: TurnScope): Promise<CheckResult[]> {
  const { project: { root }, turn } = scope;
  const judged = new Map<CheckResult, CheckResult>();
  const open: FailedCheck[] = [];
  const unsound = results.filter(({ status, check, output }) =>
    check.required && (status === "failed" || status === "could not run" && output !== undefined)
  );
  for (const result of unsound) {
    const failed = { result, reading: readFailures(result.output ?? "", root, result.check) };
    const stored = turn.baseline && await storedRun(result.check, turn.baseline, scope);
    const verdict = judge(failed, stored, scope);
    judged.set(
      result,
      stored && verdict.blame
        ? { ...verdict, blame: { ...verdict.blame, seenBefore: true } }
        : verdict,
    );
    if (
      turn.baseline && !result.cut && verdict.blame?.fresh !== 0 &&
      !isSettled(failed, stored, scope)
    ) open.push(failed);
  }
  if (open.length) {
    const { manifestWithChangedDependency, runsWithoutTurn } = await import("./without_turn.ts");
    const runs = await runsWithoutTurn(open, turn.baseline!, scope);
    // No copy has the earlier install, so the last run before the turn stands in for one.
    const takesLastRun = await manifestWithChangedDependency(scope);
    for (const failed of open) {
      const earlier = takesLastRun
        ? withOutput(recallBefore(scope.project, wholeOf(failed.result.check), startOf(scope)))
        : runs.get(failed.result);
      const isKnown = takesLastRun && judged.get(failed.result)!.blame?.seenBefore;
      if (earlier && !isKnown) judged.set(failed.result, judge(failed, earlier, scope));
    }
  }
  return results.map((result) => judged.get(result) ?? result);
}

/** A part can fail for being one, as by a threshold or an option. Then only the whole can tell. */
export function isSoundPart({ check, status, output = "" }: CheckResult, root: Folder): boolean {
  if (!check.covers || status !== "failed" && status !== "could not run") return true;
  return readFailures(output, root.files.root, check).failures.length > 0;
}

/** What the check gave on the turn's snapshot, if it really ran there. */
async function storedRun(check: Check, baseline: Tree, scope: TurnScope) {
  const stored = await recallOnTree(scope.project, check, baseline) ??
    (check.covers && await recallOnTree(scope.project, wholeOf(check), baseline));
  // A turn can leave the tree as it was, and still have changed what git does not see.
  if (stored && scope.turn.unseen?.length && stored.finishedAt > startOf(scope)) return undefined;
  return withOutput(stored);
}

function withOutput<T extends StoredResult>(stored: T | undefined) {
  const output = stored?.status === "passed"
    ? ""
    : stored?.logFile && !stored.cut
    ? readText(stored.logFile)
    : undefined;
  return stored && output !== undefined ? { ...stored, output } : undefined;
}

/** Whether a run in a copy could add nothing to what is known. */
function isSettled(
  { result, reading }: FailedCheck,
  stored: { status: string; hasSameInstall: boolean } | undefined,
  { turn, project }: TurnScope,
): boolean {
  const folder = rootFolder(project.root).at(result.check.folder);
  const mayBeTheMachine = result.status === "could not run" ||
    missingIn(result.output ?? "", folder).length > 0;
  if (mayBeTheMachine) return !!stored && !stored.hasSameInstall && stored.status === "passed";
  if (turn.changes.some(({ by }) => by === "other")) return false;
  const added = new Set(
    turn.changes.filter(({ status }) => status === "added").map(({ path }) => path),
  );
  return !!stored && (stored.status === "passed" || stored.hasSameInstall) ||
    reading.explained && reading.failures.every(({ file = "" }) => added.has(file));
}

/** Compares a failed run with how the check ends without the turn's changes, if that is known. */
function judge(
  { result, reading }: FailedCheck,
  earlier: EarlierRun | undefined,
  scope: TurnScope,
): CheckResult {
  const { project: { root }, turn } = scope;
  const { check, output = "", status, note } = result;
  // With nothing to compare, it stays open whether the turn kept the check from running.
  if (status === "could not run" && !earlier) return result;
  const folder = rootFolder(root).at(check.folder);
  const owed = readOwed(scope)?.failures[keyOf(wholeOf(check))];
  const before =
    !result.cut && earlier && earlier.status !== "passed" && earlier.status !== "skipped"
      ? earlier.output
      : undefined;
  const missingBefore = missingIn(before ?? "", folder).map(({ what }) => what);
  const stillMissing = (text: string) =>
    missingIn(text, folder).find(({ what }) => missingBefore.includes(what));

  const isFlood = !!before && !!reading.isFlood;
  const [now, then = ""] = isFlood ? withoutShared(output, before) : [output, before];
  const compared = isFlood ? readFailures(now, root, check).failures : reading.failures;
  const unmatched = new Set(
    newFailures(compared, then ? readFailures(then, root, check).failures : []),
  );
  const fresh = compared.filter((failure) =>
    owed?.includes(owedName(failure)) ||
    (unmatched.has(failure) || earlier?.ranAsChanged?.(failure)) &&
      !(missingBefore.length && stillMissing(failure.message.join("\n")))
  );
  const isTheSame = before !== undefined && owed?.length !== 0 &&
    (reading.explained || status === "could not run" && note === earlier?.note ||
      !newLines(now, then).length);
  const count = fresh.length || Number(!isTheSame);
  const total = isFlood ? countFailures(output, root, check) : reading.failures.length;
  const old = total - fresh.length || Number(!count);

  const changed = new Set(turn.changes.map(({ path }) => path));
  const elsewhere = ({ file = "" }: Failure) => Number(!changed.has(file));
  const failures = (count ? fresh : reading.failures).toSorted((a, b) =>
    elsewhere(a) - elsewhere(b)
  );
  const blame: Blame = {
    fresh: count,
    old,
    failures,
    explained: reading.explained || isFlood && fresh.length > 0,
  };
  if (count) return { ...result, status: "failed", blame };
  const missing = stillMissing(output) ??
    (status === "could not run" ? notInstalled(result, folder) : undefined);
  return missing
    ? { ...result, status: "could not run", blame: { ...blame, missing } }
    : { ...result, blame };
}

/** The project's install brings its own programs, but not the manager that would run it. */
function notInstalled({ check, note = "" }: CheckResult, folder: Folder): Missing {
  const command = ecosystemNamed(check.ecosystem)?.installCommand?.(folder);
  const program = note.match(/^(\S+) was not found$/)?.[1];
  return {
    what: program ?? `something (${note})`,
    remedy: command?.split(" ")[0] === program ? undefined : command,
  };
}

/**
 * For a check whose failures are all old: the same check without what stopped it, so that what
 * those failures hid is checked too. Undefined when they hid nothing, or it cannot be had.
 */
export function remainderOf(
  { check, output = "", blame }: CheckResult,
  root: Folder,
): Check | undefined {
  if (blame?.fresh !== 0) return undefined;
  const { tools, complete } = readFailures(output, root.files.root, check);
  const work = workOf(stepsOfCheck(check, root));
  const step = work.find(({ tool }) => tool && tools.includes(tool));
  if (complete || !step || builds(step)) return undefined;
  const bails = step.rest.filter((word) =>
    hasFlag([word], ...USUAL_BAILS, ...step.tool!.bails ?? [])
  );
  if (!bails.length && step === work.at(-1)) return undefined;
  const run = withStepEdited(
    check.run,
    root.at(check.folder),
    step,
    bails.length ? { drop: bails, add: [] } : "omit",
  );
  return run ? { ...check, run, partOf: undefined, covers: undefined } : undefined;
}
