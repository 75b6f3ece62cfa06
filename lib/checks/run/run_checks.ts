import { pooledMap } from "@std/async/pool";
import { join } from "@std/path";
import { CONTENTION, missingIn } from "../../catalog/missing.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import type { Project, Scope } from "../../model/project.ts";
import type { Change, Tree } from "../../model/turn.ts";
import { log } from "../../state/log.ts";
import { projectStatePath } from "../../state/records.ts";
import { withLock } from "../../state/with_lock.ts";
import { changedAt, modifiedSince, readText } from "../../system/files.ts";
import { rootFolder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { describeCheck, keyOf, labelOf, wholeOf } from "../label.ts";
import { addToHistory, noteFinished } from "./history.ts";
import {
  type Content,
  contentOf,
  recallResult,
  rememberResult,
  type StoredResult,
} from "./results.ts";
import { runCheck } from "./run_check.ts";

export interface RunChecksOptions extends Scope {
  /** The content that is being checked. Without it nothing is remembered. */
  content?: Content;
  signal: AbortSignal;
  /** The caller will not try again, so a failure that may be chance is run once more. */
  retries?: boolean;
  /** Runs a check even when its pass is known. */
  fresh?: boolean;
  /** When the agent last acted. A failure of a run that began after that is not run again. */
  quietSince?: number;
  inBackground?: boolean;
  onResult?: (result: CheckResult) => void;
}

/** The reason with which to abort checks whose results nobody needs any more. They give none. */
export const UNWANTED = new Error("its result was no longer needed");

/** Runs checks side by side, each only if its result on this content is not already known. */
export async function runChecks(
  checks: Check[],
  options: RunChecksOptions,
): Promise<CheckResult[]> {
  const atOnce = Math.max(4, navigator.hardwareConcurrency);
  const attempt = (check: Check, fresh = options.fresh) =>
    resultOf(check, { ...options, fresh }).catch((error): CheckResult => (
      options.signal.reason === UNWANTED
        ? { check, status: "skipped", ms: 0, note: UNWANTED.message, isEnded: true }
        : options.signal.aborted
        ? { check, status: "timed out", ms: 0, note: "it was still waiting for its turn" }
        : { check, status: "could not run", ms: 0, note: String(error) }
    ));
  const doubtful = new Set<CheckResult>();
  const results = await Array.fromAsync(pooledMap(atOnce, checks, async (check) => {
    const result = await attempt(check);
    if (options.retries && await mayBeChance(result, options.project)) doubtful.add(result);
    else announce(result, options);
    return result;
  }));
  // These get one more run, with the machine to themselves.
  for (const [index, first] of results.entries()) {
    if (!doubtful.has(first)) continue;
    const second = await attempt(first.check, true);
    results[index] = second.status === "passed" ? { ...second, flaky: true } : first;
    announce(results[index], options);
  }
  return results;
}

/** Beside a plain failure, a second run would only double the wait. */
async function mayBeChance({ status, check, output = "" }: CheckResult, { root }: Project) {
  if (status !== "failed" || !CONTENTION.test(output)) return false;
  const { failures } = (await import("../report/read_failures.ts")).readFailures(
    output,
    root,
    check,
  );
  const looksBusy = failures.map(({ message }) => CONTENTION.test(message.join("\n")));
  return !looksBusy.includes(true) || !looksBusy.includes(false);
}

/** Logs a result, and passes it on to whoever is watching. */
export function announce(result: CheckResult, { project, session, onResult }: RunChecksOptions) {
  const { check, status, ms, note, reused = false } = result;
  const message = `${describeCheck(check)} ${status}${note ? `, ${note}` : ""}: ${
    wholeOf(check).run
  }`;
  const details = { check: labelOf(check), status, ms, reused };
  log({ type: "check", ...details, message, project: project.root, session: session.id });
  onResult?.(result);
}

async function resultOf(check: Check, options: RunChecksOptions): Promise<CheckResult> {
  const { project, content, signal } = options;
  const askedAt = Date.now();
  const lock = projectStatePath(project.root, "locks", nameFor(check.lock ?? keyOf(check)));
  return await knownResult(check, options, askedAt) ?? await withLock(lock, signal, async () => {
    // Another session may have run it in the meantime.
    const present = content && contentOf(project, content.tree, signal);
    const awaited = await knownResult(check, { ...options, content: present }, askedAt);
    if (awaited) return awaited;
    const earlier = present && await recallResult(project, check, present);
    const startedAt = Date.now();
    const result = await runWherever(check, options);
    if (signal.reason === UNWANTED) throw UNWANTED;
    const { status, ms, logFile, cut } = result;
    if (status === "passed" || status === "failed") noteFinished(project, check, ms);
    if (!content || status === "timed out" || status === "skipped") return result;

    const changes = await changesSince(project, content.tree, startedAt, signal);
    // In the background, the person may well have been the one who wrote.
    const isTelling = changes && status !== "could not run" &&
      (!changes.length || !options.inBackground);
    if (isTelling) addToHistory(project, check, { isClean: !changes.length });
    if (changes?.length === 0) {
      const stored = {
        status: status === "passed" ? status : "failed",
        by: "gate",
        ms,
        logFile,
        cut,
      } as const;
      const after = contentOf(project, content.tree, signal);
      await rememberResult(project, check, after, {
        ...stored,
        couldNotRun: status === "could not run",
        finishedAt: Date.now(),
      });
    }
    const changedFiles = changes?.filter(({ path, from }) =>
      from && changedAt(join(project.root, path)) >= startedAt - 20
    )
      .map(({ path }) => path);
    return {
      ...result,
      changedFiles,
      flaky: status === "passed" && failedByItself(earlier, check, project),
    };
  });
}

/** A check that only lacked something, and has it now, is not flaky. */
function failedByItself(
  earlier: StoredResult | undefined,
  check: Check,
  { root }: Project,
): boolean {
  const output = earlier?.status === "failed" && !earlier.couldNotRun && earlier.logFile &&
    readText(earlier.logFile);
  return !!output && !missingIn(output, rootFolder(root).at(check.folder)).length;
}

async function runWherever(check: Check, options: RunChecksOptions): Promise<CheckResult> {
  const { project: { root }, signal } = options;
  if (!check.inCopy || check.covers) return await runCheck(check, { root, signal });
  return await (await import("../copy/run_in_copy.ts")).runInOwnCopy(check, options);
}

/** A failure serves only a caller that was waiting for that very run, or could have been. */
async function knownResult(
  check: Check,
  { project, content, fresh, quietSince = Infinity }: RunChecksOptions,
  askedAt: number,
): Promise<CheckResult | undefined> {
  if (!content || fresh) return undefined;
  const wider = check.partOf && await recallResult(project, { ...check, ...check.partOf }, content);
  const stored = await recallResult(project, check, content) ??
    (wider?.status === "passed" ? wider : undefined);
  if (!stored) return undefined;
  const { status, ms, logFile, cut } = stored;
  if (status === "passed") {
    const note = stored.by === "agent" ? "as the agent ran it" : "as before on this content";
    return { check, status, ms, note, reused: true };
  }
  const isCurrent = stored.finishedAt > askedAt || stored.finishedAt - ms > quietSince;
  const output = isCurrent && !stored.couldNotRun && logFile ? readText(logFile) : undefined;
  return output === undefined
    ? undefined
    : { check, status, ms, logFile, cut, output, reused: true };
}

/** What differs from `tree` now, or was changed and changed back. Undefined when git fails. */
async function changesSince({ root }: Project, tree: Tree, time: number, signal: AbortSignal) {
  const touched = tree.files.filter(({ path }) => modifiedSince(join(root, path), time))
    .map(({ path }): Change => ({ path, status: "modified" }));
  try {
    return [...await changesBetween(root, tree, await readTree(root, signal)), ...touched];
  } catch {
    return undefined;
  }
}
