import { dirname, join, resolve } from "@std/path";
import type { ToolUse } from "../state/journal.ts";
import { exists, isInside, listFolder, readText, realPath } from "../system/files.ts";
import type { Project } from "./find_project.ts";
import { mainCheckout } from "./main_checkout.ts";

const WORD = /"([^"]*)"|'([^']*)'|[^\s"'=;&|()<>]+/g;

/** The project's other worktrees, each with the commands that hold a path into it. */
export function namedWorktrees(project: Project, tools: ToolUse[]): Map<string, ToolUse[]> {
  const roots = worktreesOf(project).sort((a, b) => b.length - a.length);
  const reached = ({ command = "", cwd }: ToolUse) =>
    [...command.matchAll(WORD)].map(([word, double, single]) => {
      const path = realPath(resolve(cwd, double ?? single ?? word));
      return roots.find((root) => isInside(root, path));
    });
  const others = roots.filter((root) => root !== project.root);
  const uses = others.length ? tools.map((use) => ({ use, roots: reached(use) })) : [];
  return new Map(others.map((root) => [
    root,
    uses.filter(({ roots }) => roots.includes(root)).map(({ use }) => use),
  ]));
}

function worktreesOf(project: Project): string[] {
  const { gitFolder } = project;
  if (!gitFolder) return [];
  const common = readText(join(gitFolder, "commondir"))?.trim() ?? ".";
  const registry = resolve(gitFolder, common, "worktrees");
  const linked = listFolder(registry).flatMap(({ name }) => {
    const entry = readText(join(registry, name, "gitdir"))?.trim();
    return entry ? realPath(dirname(resolve(registry, name, entry))) : [];
  });
  return [mainCheckout(project), ...linked].filter((root) => exists(join(root, ".git")));
}
