import { relative } from "@std/path";
import { allGates } from "../../gates/mod.ts";
import { loadConfig, pinConfig } from "../config/load.ts";
import type { Check } from "../model/checks.ts";
import type { Config } from "../model/config.ts";
import type { Decision, FileEdit } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import type { Project, Scope, Session } from "../model/project.ts";
import type { ToolUse } from "../model/turn.ts";
import { findProject } from "../project/find_project.ts";
import { exists } from "../system/files.ts";
import { dropOriginals, keepOriginal, readTreeWithCopies } from "../turn/earlier_content.ts";
import { closeTurn, journalLength, mayHaveWritten, toolsInTurn } from "../turn/journal.ts";
import { readSnapshot, snapshotRoots, writeSnapshot } from "../turn/snapshot.ts";
import { headBefore, readHead } from "../turn/tree.ts";
import type { Call } from "./_context.ts";
import { combine } from "./_judge.ts";

/** The projects that a session works in, beginning with the one that the agent was started in. */
export function sessionProjects(session: Session, cwd: string): Project[] {
  const folders = new Set([session.launchFolder, cwd, ...snapshotRoots(session)]);
  const projects = [...folders].filter(exists).map((f) => findProject(f, session.launchFolder));
  return [...new Map(projects.map((project) => [project.root, project])).values()];
}

/**
 * Pins the config and the checks, and takes a snapshot. Where the last turn wrote something and
 * never reached an allowed stop, its snapshot stays, so that its work is still checked.
 */
export async function beginTurn(cwd: string, { session, signal }: Call): Promise<Decision> {
  const offset = journalLength(session);
  const unfinished = await mayHaveWritten(toolsInTurn(session));
  const projects = sessionProjects(session, cwd).filter(({ trusted }) => trusted);
  const decisions = await Promise.all(projects.map(async (project) => {
    const scope = { session, project };
    const reading = unfinished
      ? readSnapshot(scope)?.tree
      : readTreeWithCopies(scope, signal).catch(() => undefined);
    const config = await loadConfig(project, allGates);
    pinConfig(scope, config);
    const checks = await currentChecks(project, config).catch(() => undefined);
    writeSnapshot(scope, { tree: await reading, checks });
    return configNotice(session, config.problems);
  }));
  if (!unfinished) endTurn(session, offset);
  return combine(...decisions);
}

async function currentChecks(project: Project, config: Config): Promise<Check[]> {
  const { recallChecks, rememberChecks } = await import("../checks/find/remembered_checks.ts");
  const known = recallChecks(project, config);
  if (known) return known;
  const { findChecks } = await import("../checks/find/find_checks.ts");
  const found = await findChecks(project, config);
  rememberChecks(project, config, found);
  return found.checks;
}

export function endTurn(session: Session, journalOffset: number): void {
  closeTurn(session, journalOffset);
  dropOriginals(session);
}

/**
 * For a project that the agent reaches in mid-turn, such as a new worktree. The shell may already
 * have been at work there, so all that is uncommitted, or committed since, counts as this turn's.
 */
export async function enterProject(context: HookContext): Promise<void> {
  const { session, project: { root, gitFolder }, config } = context;
  pinConfig(context, config);
  const tools = toolsInTurn(session);
  const reading = gitFolder &&
    (hasCommitted(tools) ? headBefore(root, tools[0].at) : readHead(root));
  writeSnapshot(context, { tree: await reading || undefined });
}

export function hasCommitted(tools: ToolUse[]): boolean {
  return tools.some(({ phase, command = "" }) =>
    phase === "finished" && /\bcommit\b/.test(command)
  );
}

export function keepOriginals(scope: Scope, edits: FileEdit[]): void {
  for (const { path } of edits) keepOriginal(scope, relative(scope.project.root, path));
}

export function configNotice(session: Session, problems: string[]): Decision {
  return combine(
    ...problems.filter((problem) => session.once(`config ${problem}`))
      .map((problem) => ({ notice: `gate: ignoring the config in ${problem}` })),
  );
}
