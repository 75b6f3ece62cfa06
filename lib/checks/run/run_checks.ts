import { pooledMap } from "@std/async/pool";
import { join } from "@std/path";
import type { Check, CheckResult } from "../../model/checks.ts";
import type { Project, Scope } from "../../model/project.ts";
import type { Tree } from "../../model/turn.ts";
import { log } from "../../state/log.ts";
import { projectStatePath } from "../../state/records.ts";
import { withLock } from "../../state/with_lock.ts";
import { modifiedSince, readText } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { keyOf, labelOf } from "../label.ts";
import { noteFinished, recallResult, rememberResult } from "./results.ts";
import { runCheck } from "./run_check.ts";

export interface RunChecksOptions extends Scope {
  /** The content that is being checked. Without it nothing is remembered. */
  tree?: Tree;
  signal: AbortSignal;
  /** Runs a check even when its pass is known. */
  fresh?: boolean;
  onResult?: (result: CheckResult) => void;
}

/** Runs checks side by side, each only if its result on this content is not already known. */
export function runChecks(checks: Check[], options: RunChecksOptions): Promise<CheckResult[]> {
  const atOnce = Math.max(4, navigator.hardwareConcurrency);
  return Array.fromAsync(pooledMap(atOnce, checks, async (check) => {
    const result = await resultOf(check, options).catch((error): CheckResult => (
      options.signal.aborted
        ? { check, status: "timed out", ms: 0, note: "it was still waiting for its turn" }
        : { check, status: "could not run", ms: 0, note: String(error) }
    ));
    announce(result, options);
    return result;
  }));
}

/** Logs a result, and passes it on to whoever is watching. */
export function announce(result: CheckResult, { project, session, onResult }: RunChecksOptions) {
  const { check, status, ms, note, reused = false } = result;
  const message = `${labelOf(check)} ${status}${note ? `, ${note}` : ""}: ${check.run}`;
  const details = { check: labelOf(check), status, ms, reused };
  log({ type: "check", ...details, message, project: project.root, session: session.id });
  onResult?.(result);
}

async function resultOf(check: Check, options: RunChecksOptions): Promise<CheckResult> {
  const { project, tree, signal } = options;
  const askedAt = Date.now();
  const lock = projectStatePath(project.root, "locks", nameFor(check.lock ?? keyOf(check)));
  return await knownResult(check, options, askedAt) ?? await withLock(lock, signal, async () => {
    const awaited = await knownResult(check, options, askedAt);
    if (awaited) return awaited;
    const startedAt = Date.now();
    const result = await runCheck(check, { root: project.root, signal });
    const { status, ms, logFile, cut } = result;
    const finished = status === "passed" || status === "failed";
    if (finished) noteFinished(project, check, ms);
    if (finished && tree && await stoodStill(project, tree, startedAt, signal)) {
      const finishedAt = Date.now();
      rememberResult(project, check, tree, { status, by: "gate", finishedAt, ms, logFile, cut });
    }
    return result;
  });
}

/** A failure serves only a caller that was waiting while that very run went on. */
async function knownResult(
  check: Check,
  { project, tree, fresh }: RunChecksOptions,
  askedAt: number,
): Promise<CheckResult | undefined> {
  if (!tree || fresh) return undefined;
  const wider = check.partOf && await recallResult(project, { ...check, ...check.partOf }, tree);
  const stored = await recallResult(project, check, tree) ??
    (wider?.status === "passed" ? wider : undefined);
  if (!stored) return undefined;
  const { status, ms, logFile, cut } = stored;
  if (status === "passed") {
    const note = stored.by === "agent" ? "as the agent ran it" : "as before on this content";
    return { check, status, ms, note, reused: true };
  }
  const output = stored.finishedAt > askedAt && logFile ? readText(logFile) : undefined;
  return output === undefined
    ? undefined
    : { check, status, ms, logFile, cut, output, reused: true };
}

/** The times catch a file that was changed and changed back while the check ran. */
async function stoodStill({ root }: Project, tree: Tree, since: number, signal: AbortSignal) {
  const touched = tree.files.some(({ path }) => modifiedSince(join(root, path), since));
  if (touched) return false;
  try {
    return !(await changesBetween(root, tree, await readTree(root, signal))).length;
  } catch {
    return false;
  }
}
