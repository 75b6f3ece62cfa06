import { join, relative } from "@std/path";
import { MAX_FILE_BYTES } from "../limits.ts";
import type { ToolUse } from "../state/journal.ts";
import { exists, isInside, readText } from "../system/files.ts";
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

export interface AddedLine {
  /** Counted from 1, in the file as it is now. */
  line: number;
  text: string;
}

/** The lines of a text file that this turn added. One that only moved or was indented is not new. */
export async function addedLines(scope: Scope, path: string): Promise<AddedLine[]> {
  const now = readText(join(scope.project.root, path), MAX_FILE_BYTES);
  if (now === undefined || now.includes("\0")) return [];
  const before = (await textBeforeTurn(scope, path))?.split("\n") ?? [];
  const unclaimed = Map.groupBy(before, (text) => text.trim());
  const lines = now.split(/\r?\n/).map((text, index) => ({ line: index + 1, text }));
  return lines.filter(({ text }) => unclaimed.get(text.trim())?.pop() === undefined);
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
