// Checks that run with nobody waiting. A job lasts while its file does, and holds a lock meanwhile.
import { delay } from "@std/async/delay";
import { exists, modifiedSince, readText, remove } from "../system/files.ts";
import { selfCommand } from "../system/self.ts";
import { startDetached } from "../system/start_detached.ts";
import { claim, projectStatePath, readRecord, writeRecord } from "./records.ts";
import { withLock } from "./with_lock.ts";

/** A project has at most one of each: checks ahead of a stop, and the rest of those of a stop. */
export type JobKind = "ahead" | "follow-up";

/** No gate is started for an edit that the next tool call follows at once. */
const AFTER_QUIET = 'sleep 1; grep -qF "$1" "$2" && shift 2 && exec "$@"';
const POLL_MS = 25;
const MAX_STARTING_MS = 30_000;
const MAX_ENDING_MS = 5000;

/** Replaces any job of this kind. `gate run-job` then serves `order`. Says whether it was stored. */
export function startJob(root: string, kind: JobKind, order: object): boolean {
  const [token, file] = [crypto.randomUUID(), jobPath(root, kind)];
  if (!writeRecord(file, { token, order }, { exact: ["token", "order"] })) return false;
  const launcher = kind === "ahead" ? ["sh", "-c", AFTER_QUIET, "gate", token, file] : ["nice"];
  startDetached([...launcher, ...selfCommand(), "run-job", kind, root, token], { cwd: root })
    .catch(() => remove(file));
  return true;
}

/** Ends the job, if there is one, and waits until its processes are gone. */
export async function endJob(root: string, kind: JobKind): Promise<void> {
  if (!remove(jobPath(root, kind)) || !exists(runningPath(root, kind))) return;
  await untilLockIsFree(root, kind, AbortSignal.timeout(MAX_ENDING_MS));
  remove(runningPath(root, kind));
}

/** Says whether the job was over before `signal`. One that was killed leaves its file, and no lock. */
export async function awaitJob(root: string, kind: JobKind, signal: AbortSignal): Promise<boolean> {
  const file = jobPath(root, kind);
  while (!exists(runningPath(root, kind)) && modifiedSince(file, Date.now() - MAX_STARTING_MS)) {
    if (signal.aborted) return false;
    await delay(POLL_MS);
  }
  return !exists(file) || await untilLockIsFree(root, kind, signal);
}

export async function isJobRunning(root: string, kind: JobKind): Promise<boolean> {
  return exists(jobPath(root, kind)) &&
    !await awaitJob(root, kind, AbortSignal.timeout(2 * POLL_MS));
}

export function orderOf<Order>(root: string, kind: JobKind): Order | undefined {
  return readRecord<{ order: Order }>(jobPath(root, kind))?.order;
}

/** Does the job that `token` was given for, unless it has been ended or replaced. */
export async function serveJob<Order>(
  job: { root: string; kind: JobKind; token: string },
  work: (order: Order, control: AbortController) => Promise<void>,
  reason: unknown,
): Promise<void> {
  const { root, kind, token } = job;
  const [file, running] = [jobPath(root, kind), runningPath(root, kind)];
  const isWanted = () => !!readText(file)?.includes(token);
  await withLock(`${file}.lock`, AbortSignal.timeout(MAX_ENDING_MS), async () => {
    claim(running);
    const order = orderOf<Order>(root, kind);
    const control = new AbortController();
    const watch = setInterval(() => isWanted() || control.abort(reason), POLL_MS);
    try {
      if (order && isWanted()) await work(order, control);
    } finally {
      clearInterval(watch);
      if (isWanted()) remove(file);
      remove(running);
    }
  });
}

function untilLockIsFree(root: string, kind: JobKind, signal: AbortSignal): Promise<boolean> {
  return withLock(`${jobPath(root, kind)}.lock`, signal, () => true).catch(() => false);
}

function jobPath(root: string, kind: JobKind): string {
  return projectStatePath(root, "jobs", `${kind}.json`);
}

function runningPath(root: string, kind: JobKind): string {
  return projectStatePath(root, "jobs", `${kind}.running`);
}
