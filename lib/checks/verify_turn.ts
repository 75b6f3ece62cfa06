import type { Check, CheckResult } from "../model/checks.ts";
import type { StopContext } from "../model/gates.ts";
import { claim } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { findChecks } from "./find/find_checks.ts";
import { keyOf } from "./label.ts";
import { hasFinishedInTime, recallResult } from "./run/results.ts";
import { logResult, runChecks } from "./run/run_checks.ts";
import { mergePinned, selectChecks } from "./select/select_checks.ts";

/** Runs the checks that the turn's changes call for. `checks` are all that the project has. */
export async function verifyTurn(context: StopContext) {
  const { project, config, session, turn, signal } = context;
  const current = await findChecks(project, config);
  const checks = mergePinned(project, turn.pinnedChecks ?? [], current);
  const changes = turn.baseline && turn.changes;
  const { selected, skipped } = await selectChecks(project, checks, changes);

  const options = { project, tree: turn.tree, signal, sessionId: session.id };
  const verdicts = await Promise.all(selected.map((check) => isHopeless(context, check)));
  const hopeless = selected.filter((_, index) => verdicts[index])
    .map((check): CheckResult => (
      {
        check,
        status: "timed out",
        ms: 0,
        note: "it has never finished in time, so it was not run",
      }
    ));
  for (const result of [...skipped, ...hopeless]) logResult(result, options);
  const worthRunning = selected.filter((_, index) => !verdicts[index]);
  const results = await runChecks(worthRunning, options);
  for (const { check, status } of results) {
    if (status === "timed out") claim(timedOutMark(context, check));
  }
  return { checks, results: [...results, ...hopeless, ...skipped] };
}

/** It timed out in this session and has never been seen to finish, so waiting again is no use. */
async function isHopeless(context: StopContext, check: Check): Promise<boolean> {
  const { project, turn: { tree } } = context;
  if (!exists(timedOutMark(context, check)) || hasFinishedInTime(project, check)) return false;
  return !tree || (await recallResult(project, check, tree))?.status !== "passed";
}

function timedOutMark({ session, project }: StopContext, check: Check): string {
  return session.projectPath(project.root, "timed-out", nameFor(keyOf(check) + check.timeout));
}
