import { relative } from "@std/path";
import type { ToolUse } from "../state/journal.ts";
import { exists, isInside } from "../system/files.ts";
import type { Check, CheckResult } from "../types.ts";
import { readSnapshot, readTreeWithCopies, type Scope, textBeforeTurn } from "./snapshot.ts";
import { type Change, changesBetween, type Tree, uncommittedChanges } from "./tree.ts";

/** What a turn did to one project. */
export interface Turn {
  /** The tree that the turn started from. Undefined outside git and with no snapshot. */
  baseline?: Tree;
  /** The tree now. Undefined outside git, and when git fails. */
  tree?: Tree;
  /**
   * Complete only where there is a `baseline`. Otherwise it holds the uncommitted files or,
   * outside git, those that edit tools named.
   */
  changes: Change[];
  /** The checks that were in force at the person's prompt. */
  pinnedChecks?: Check[];
  /** The session's tool calls in this turn, in any project. */
  tools: ToolUse[];
  /** What the checks gave at this stop, for the gates that run after them. */
  results: CheckResult[];
}

export async function readTurn(scope: Scope, tools: ToolUse[], signal: AbortSignal): Promise<Turn> {
  const { root } = scope.project;
  const snapshot = readSnapshot(scope);
  const known = { tools, pinnedChecks: snapshot?.checks, results: [] };
  // When git fails, less is known, and so every check runs.
  const tree = await readTreeWithCopies(scope, signal).catch(() => undefined);
  if (!tree) return { ...known, changes: await editedFiles(scope, tools) };
  const baseline = snapshot?.tree;
  const changes = baseline && await changesBetween(root, baseline, tree).catch(() => undefined);
  if (changes) return { ...known, tree, changes, baseline };
  return { ...known, tree, changes: await uncommittedChanges(root, tree) };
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
