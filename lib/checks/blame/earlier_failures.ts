import { pooledMap } from "@std/async/pool";
import type { Copy } from "../../catalog/types.ts";
import type { Check, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import type { Tree } from "../../model/turn.ts";
import { log } from "../../state/log.ts";
import { claim } from "../../state/records.ts";
import { exists, readText } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { messageOf } from "../../system/user_error.ts";
import { keyOf, labelOf } from "../label.ts";
import { readFailures } from "../report/read_failures.ts";
import { recallResult, rememberResult } from "../run/results.ts";
import { saveLog } from "../run/run_check.ts";
import { runInCopy } from "./run_in_copy.ts";
import { withCopy } from "./with_copy.ts";

const COPIES_AT_ONCE = 4;
/** The copy may lack an ignored file, or the turn may have removed one. */
const FOR_WANT_OF_A_FILE = /ENOENT|no such file|MODULE_NOT_FOUND|ModuleNotFoundError/i;

/** The failures that each check surely had on the turn's snapshot. */
export async function failuresOnSnapshot(
  checks: Check[],
  baseline: Tree,
  context: TurnScope,
): Promise<Map<Check, Failure[]>> {
  const { project, signal } = context;
  const found = new Map<Check, Failure[]>();
  await Promise.all(checks.map(async (check) => {
    const failures = await recall(check, baseline, context);
    if (failures) found.set(check, failures);
  }));
  const unknown = checks.filter((check) => !found.has(check) && !exists(slowMark(check, context)));
  if (!unknown.length) return found;

  const remember = (check: Check, output = "") => {
    found.set(check, failuresInCopy(output, project.root, check));
    if (signal.aborted) return;
    const logFile = output ? saveLog(project.root, output) : undefined;
    const result = {
      status: "failed",
      by: "gate",
      finishedAt: Date.now(),
      ms: 0,
      logFile,
    } as const;
    rememberResult(project, inCopy(check), baseline, result);
  };
  const inTurns = [...Map.groupBy(unknown, (check) => check.lock ?? keyOf(check)).values()];
  await withCopy(
    baseline,
    context,
    (copy) =>
      Array.fromAsync(pooledMap(COPIES_AT_ONCE, inTurns, async (group) => {
        for (const check of group) remember(check, await outputInCopy(check, copy, context));
      })),
  ).catch((error) => {
    note(`no copy of the snapshot, so every failure is new: ${messageOf(error)}`, context);
    for (const check of unknown) remember(check);
  });
  return found;
}

async function recall(check: Check, baseline: Tree, { project }: TurnScope) {
  const stored = await recallResult(project, check, baseline);
  if (stored?.status === "passed" || stored?.cut) return [];
  const output = stored?.logFile && readText(stored.logFile);
  if (output) return sureFailures(output, project.root, check);
  const copied = await recallResult(project, inCopy(check), baseline);
  const copiedOutput = copied && (copied.logFile ? readText(copied.logFile) : "");
  return copiedOutput === undefined ? undefined : failuresInCopy(copiedOutput, project.root, check);
}

/** What the check printed, where it failed there and that can be believed. */
async function outputInCopy(check: Check, copy: Copy, context: TurnScope) {
  const { status, output, ms, doubt } = await runInCopy(check, copy, context.signal);
  if (status === "timed out") claim(slowMark(check, context));
  const seconds = (ms / 1000).toFixed(1);
  const aside = doubt ? `, which excuses nothing: ${doubt}` : "";
  note(`${labelOf(check)} ${status} on a copy of the snapshot in ${seconds} s${aside}`, context);
  return status === "failed" && !doubt ? output : undefined;
}

function sureFailures(output: string, root: string, check: Check): Failure[] {
  const { failures, explained } = readFailures(output, root, check);
  return explained ? failures : [];
}

function failuresInCopy(output: string, root: string, check: Check): Failure[] {
  return sureFailures(output, root, check).filter(({ message, detail = [] }) =>
    ![...message, ...detail].some((line) => FOR_WANT_OF_A_FILE.test(line))
  );
}

/** A copy's result is stored apart, so that it never stands in for a run in the project. */
function inCopy(check: Check): Check {
  return { ...check, run: `${check.run} # in a copy` };
}

/** A check that timed out in a copy is not tried there again in this session. */
function slowMark(check: Check, { session, project }: TurnScope): string {
  return session.projectPath(project.root, "slow-in-copy", nameFor(keyOf(check)));
}

function note(text: string, { project, session }: TurnScope): void {
  log({ type: "gate", message: `blame: ${text}`, project: project.root, session: session.id });
}
