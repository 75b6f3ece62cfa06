import { claim, projectStatePath } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import type { Check, CheckResult, StopContext } from "../types.ts";
import { findChecks } from "./find_checks.ts";
import { keyOf } from "./label.ts";
import { logResult, runChecks } from "./run_checks.ts";
import { mergePinned, selectChecks } from "./select_checks.ts";

/** Runs the checks that the turn's changes call for. `checks` are all that the project has. */
export async function verifyTurn(context: StopContext) {
  const { project, config, session, turn, signal } = context;
  const current = await findChecks(project, config);
  const checks = mergePinned(project, turn.pinnedChecks ?? [], current);
  const changes = turn.baseline && turn.changes;
  const { selected, skipped } = await selectChecks(project, checks, changes);

  const options = { project, tree: turn.tree, signal, sessionId: session.id };
  const hopeless = selected.filter((check) => isHopeless(context, check))
    .map((check): CheckResult => (
      {
        check,
        status: "timed out",
        ms: 0,
        note: "it has never finished in time, so it was not run",
      }
    ));
  for (const result of [...skipped, ...hopeless]) logResult(result, options);
  const worthRunning = selected.filter((check) => !hopeless.some((h) => h.check === check));
  const results = await runChecks(worthRunning, options);
  for (const { check, status } of results) {
    if (status === "timed out") claim(timedOutMark(context, check));
    else if (status !== "could not run") claim(finishedMark(context, check));
  }
  return { checks, results: [...results, ...hopeless, ...skipped] };
}

/** It timed out in this session and has never been seen to finish, so waiting again is no use. */
function isHopeless(context: StopContext, check: Check): boolean {
  return exists(timedOutMark(context, check)) && !exists(finishedMark(context, check));
}

function timedOutMark({ session, project }: StopContext, check: Check): string {
  return session.projectPath(project.root, "timed-out", nameFor(keyOf(check) + check.timeout));
}

function finishedMark({ project }: StopContext, check: Check): string {
  return projectStatePath(project.root, "finished", nameFor(keyOf(check)));
}
