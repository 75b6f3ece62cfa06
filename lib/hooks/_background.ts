// What the hooks around tools do for checks that run in the background. It loads none of those.
import { runningAheadSwitchedOff } from "../config/switches.ts";
import type { Decision } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import type { Project, Scope } from "../model/project.ts";
import { endJob, startJob } from "../state/jobs.ts";
import { claim, projectStatePath, readRecord } from "../state/records.ts";
import { exists, remove } from "../system/files.ts";
import { hasStartedJob } from "../turn/journal.ts";
import { readSnapshot } from "../turn/snapshot.ts";

/** Enough of a hook's context for a job to make its own. */
export interface JobOrder {
  sessionId?: string;
  launchFolder: string;
  cwd: string;
  attended?: boolean;
  shellSetup?: string[];
}

/** What a follow-up found, until someone has been told. */
export interface News {
  session?: string;
  /** For the model, where a failure is the turn's. */
  message?: string;
  notice: string;
}

export function orderFor({ event, session }: HookContext<"after-tool" | "stop">): JobOrder {
  const { cwd, attended, shellSetup } = event;
  return { sessionId: session.id, launchFolder: session.launchFolder, cwd, attended, shellSetup };
}

/** Nothing runs ahead beside a tool. A follow-up gives way to an edit, and to the agent's own run. */
export async function makeWay(context: HookContext<"before-tool">): Promise<void> {
  const { event: { tool }, project: { root } } = context;
  if (tool.kind === "read" || !exists(projectStatePath(root, "jobs"))) return;
  await endJob(root, "ahead");
  const isInTheWay = tool.kind === "edit" ||
    tool.kind === "shell" && exists(projectStatePath(root, "unverified.json")) &&
      namesACheck(context, tool.command);
  if (isInTheWay) await endJob(root, "follow-up");
}

/** Has the checks start if the agent stays quiet, in a turn that has edited a project known to gate. */
export function scheduleAhead(context: HookContext<"after-tool">): void {
  const { event: { tool }, session, project: { root }, config } = context;
  if (tool.kind === "read" || config.stop.runAhead === false || runningAheadSwitchedOff()) return;
  if (!exists(projectStatePath(root, "finished")) || hasStartedJob(session)) return;
  if (tool.kind === "edit") claim(editedMark(context));
  if (exists(editedMark(context))) startJob(root, "ahead", orderFor(context));
}

export async function endAhead(scope: Scope, { isTurnOver = false } = {}): Promise<void> {
  if (isTurnOver) remove(editedMark(scope));
  await endJob(scope.project.root, "ahead");
}

export function newsPath({ root }: Project): string {
  return projectStatePath(root, "news.json");
}

/** Tells the person and the model, once, what a follow-up has found. */
export function takeNews({ project, session }: Scope): Decision {
  const news = project.trusted && readRecord<News>(newsPath(project));
  if (!news || !remove(newsPath(project))) return {};
  return {
    context: news.message && isUnheard(news, session) ? news.message : undefined,
    notice: `gate: ${news.notice}`,
  };
}

/** True once for each piece of news, so that a model that it woke is not told again. */
export function isUnheard({ message }: News, session: Scope["session"]): boolean {
  return session.once(`news ${message}`);
}

/** Most commands have no word in common with a check, and need not be parsed. */
export function namesACheck(context: HookContext, command: string): boolean {
  const words = new Set(command.split(/[^\w.+-]+/));
  return !!readSnapshot(context)?.checks?.some(({ programs }) =>
    programs?.some((p) => words.has(p))
  );
}

function editedMark({ session, project }: Scope): string {
  return session.projectPath(project.root, "edited");
}
