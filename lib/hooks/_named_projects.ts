import { dirname, join, resolve } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import type { Project } from "../model/project.ts";
import type { ToolUse } from "../model/turn.ts";
import { findProject } from "../project/find_project.ts";
import { changedAt, exists, isInside, statOf } from "../system/files.ts";
import { mayHaveWritten, toolsInTurn } from "../turn/journal.ts";
import { readSnapshot, snapshotTime } from "../turn/snapshot.ts";
import { headBefore, readTree } from "../turn/tree.ts";
import { contextFor } from "./_context.ts";
import { enterProject, hasCommitted } from "./_snapshots.ts";

const WORD = /"([^"]*)"|'([^']*)'|[^\s"'=;&|()<>]+/g;

/**
 * `cd ../other && …` works in a worktree, submodule or repository that no event names. Gives those
 * inside the project that are not trusted, and so go unchecked.
 */
export async function enterNamedProjects(context: HookContext): Promise<Project[]> {
  const { event, session } = context;
  const untrusted: Project[] = [];
  for (const { project, uses } of namedProjects(toolsInTurn(session), session.launchFolder)) {
    if (project.root === context.project.root || readSnapshot({ session, project })) continue;
    if (!await mayHaveWritten(uses)) continue;
    if (!project.trusted) untrusted.push(project);
    else if (await wasChanged(project, uses, context)) {
      await enterProject(await contextFor(event, context, project));
    }
  }
  return untrusted.filter(({ root }) => isInside(context.project.root, root));
}

/** The repositories that commands hold a path into, each with those commands. */
function namedProjects(tools: ToolUse[], launchFolder: string) {
  const paths = tools.flatMap((use) =>
    [...use.command?.matchAll(WORD) ?? []]
      .map(([word, double, single]) => ({ use, path: resolve(use.cwd, double ?? single ?? word) }))
  );
  const folders = [...Map.groupBy(paths, ({ path }) => path)].flatMap(([path, named]) => {
    const stat = statOf(path);
    return stat || exists(dirname(path))
      ? { folder: stat?.isDirectory ? path : dirname(path), named }
      : [];
  });
  const found = new Map<string, { project: Project; uses: ToolUse[] }>();
  for (const [folder, group] of Map.groupBy(folders, ({ folder }) => folder)) {
    const project = findProject(folder, launchFolder);
    if (!project.gitFolder) continue;
    const uses = group.flatMap(({ named }) => named.map(({ use }) => use));
    found.set(project.root, { project, uses: uses.concat(found.get(project.root)?.uses ?? []) });
  }
  return found.values();
}

/** `cp ../other/.env .` must not make the work that lies uncommitted there this turn's. */
async function wasChanged({ root }: Project, uses: ToolUse[], context: HookContext) {
  const since = snapshotTime(context);
  const tree = await readTree(root, context.signal).catch(() => undefined);
  if (!tree || hasCommitted(uses) && (await headBefore(root, since))?.head !== tree.head) {
    return true;
  }
  return tree.files.some(({ path }) => changedAt(join(root, path)) > since);
}
