// What a stop leaves to a follow-up, and how an agent that has stopped hears of its failures.
import { delay } from "@std/async/delay";
import {
  clearUnverified,
  readUnverified,
  withUnverified,
  writeUnverified,
} from "../checks/unverified.ts";
import type { Check } from "../model/checks.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import type { Turn } from "../model/turn.ts";
import { awaitJob, isJobRunning, startJob } from "../state/jobs.ts";
import { readRecord } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { exists, remove } from "../system/files.ts";
import { isUnheard, type JobOrder, type News, newsPath, orderFor } from "./_background.ts";
import type { Call } from "./_context.ts";
import { sessionProjects } from "./_snapshots.ts";

export interface FollowUpOrder extends JobOrder {
  turn: Turn;
  checks: Check[];
}

/** After this many unfinished follow-ups in a row, a stop waits for everything. */
const MAX_ATTEMPTS = 2;
/** The hook that waits and the stop's own start together, in no fixed order. */
const HEAD_START_MS = 2000;
const STOPPING_LOCK = "stopping.lock";

export function mayDefer({ event, config, project }: HookContext<"stop">): boolean {
  return !!event.attended && config.stop.wait !== "all" &&
    (readUnverified(project)?.attempts ?? 0) < MAX_ATTEMPTS;
}

/** Whether this session's earlier work has failed since, or was left unfinished. */
export async function isOwedNow({ project, session }: HookContext<"stop">): Promise<boolean> {
  const unverified = readUnverified(project);
  return !!unverified && unverified.session === session.id &&
    !await isJobRunning(project.root, "follow-up");
}

/** For a stop that goes through: starts what its checks left, and says whether there was any. */
export async function leaveRest(
  context: HookContext<"stop">,
  latest: Turn,
  rest: Check[] = [],
): Promise<boolean> {
  const { project, session } = context;
  const turn = rest.length ? await withUnverified(latest, context) : undefined;
  const earlier = readUnverified(project);
  remove(newsPath(project));
  if (!turn?.baseline) {
    clearUnverified(project);
    return false;
  }
  const paths = turn.changes.filter(({ by }) => by !== "other").map(({ path }) => path);
  writeUnverified(project, {
    session: session.id,
    since: Date.now(),
    baseline: turn.baseline,
    own: paths,
    paths: [...new Set([...earlier?.paths ?? [], ...paths])],
    attempts: (earlier?.attempts ?? 0) + 1,
  });
  // Of the calls, a later blame needs only when the first was.
  const tools = turn.tools.slice(0, 1);
  const order: FollowUpOrder = { ...orderFor(context), turn: { ...turn, tools }, checks: rest };
  return startJob(project.root, "follow-up", order);
}

/** Does `work` so that a hook which waits for the stop's follow-up can tell when it is over. */
export function whileStopping<T>(
  { session, signal }: Call,
  work: () => T | Promise<T>,
): Promise<T> {
  return withLock(session.path(STOPPING_LOCK), signal, work);
}

/** Runs beside a stop, after the agent has gone quiet. Its block brings the agent back. */
export async function wake(event: HookEvent<"wake">, call: Call): Promise<Decision> {
  const { session, signal } = call;
  await delay(HEAD_START_MS);
  // Taking the lock would make the session's folder again, after an uninstall has removed it.
  if (!exists(session.path(STOPPING_LOCK))) return {};
  await whileStopping(call, () => {}).catch(() => {/* The stop took all the time there is. */});
  for (const project of sessionProjects(session, event.cwd)) {
    await awaitJob(project.root, "follow-up", signal);
    const news = readRecord<News>(newsPath(project));
    if (news?.message && news.session === session.id && isUnheard(news, session)) {
      return { block: news.message };
    }
  }
  return {};
}
