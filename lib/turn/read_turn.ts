import { relative } from "@std/path";
import type { Scope } from "../model/project.ts";
import type { Change, ToolUse, Turn } from "../model/turn.ts";
import { exists, isInside } from "../system/files.ts";
import { readTreeWithCopies, textBeforeTurn } from "./earlier_content.ts";
import { readSnapshot } from "./snapshot.ts";
import { changesBetween, uncommittedChanges } from "./tree.ts";

export async function readTurn(scope: Scope, tools: ToolUse[], signal: AbortSignal): Promise<Turn> {
  const { root } = scope.project;
  const snapshot = readSnapshot(scope);
  // When git fails, less is known, and so every check runs.
  const tree = await readTreeWithCopies(scope, signal).catch(() => undefined);
  const sinceSnapshot = tree && snapshot?.tree &&
    await changesBetween(root, snapshot.tree, tree).catch(() => undefined);
  const baseline = sinceSnapshot && snapshot?.tree;
  const found = sinceSnapshot ??
    await (tree ? uncommittedChanges(root, tree) : editedFiles(scope, tools));
  const turn = { baseline, tree, tools, pinnedChecks: snapshot?.checks };
  if (!found.length && tools.every(({ kind }) => kind === "read")) return { ...turn, changes: [] };
  const [{ withAuthors }, { unseenChanges }] = await Promise.all([
    import("./authors.ts"),
    import("./unseen.ts"),
  ]);
  const [changes, unseen] = await Promise.all([
    withAuthors(scope, { ...turn, changes: found }),
    baseline && unseenChanges(scope, tools, found, signal).catch(() => undefined),
  ]);
  return { ...turn, changes, unseen };
}

function editedFiles(scope: Scope, tools: ToolUse[]): Promise<Change[]> {
  const { root } = scope.project;
  const files = new Set(tools.flatMap((use) => use.files ?? []).filter((f) => isInside(root, f)));
  return Promise.all(
    [...files].sort().map(async (file): Promise<Change> => {
      const path = relative(root, file);
      if (!exists(file)) return { path, status: "deleted" };
      return { path, status: await textBeforeTurn(scope, path) === null ? "added" : "modified" };
    }),
  );
}
