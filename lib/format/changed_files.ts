import { basename } from "@std/path";
import type { Scope } from "../model/project.ts";
import type { Change, Tree } from "../model/turn.ts";
import { findRenames } from "../turn/renames.ts";
import type { EditedFile } from "./format_files.ts";

/**
 * The uncommitted files among `changes`. A new file with the content, most of the lines or the name
 * of a deleted one counts as moved, so that it is judged by its past.
 */
export async function changedFiles(scope: Scope, changes: Change[], tree: Tree) {
  const dirty = new Map(tree.files.map((file) => [file.path, file]));
  const renames = await findRenames(scope, changes, tree);
  const deleted = changes.filter(({ status }) => status === "deleted");
  const namesakes = new Map(deleted.map((change) => [basename(change.path), change]));
  return changes.filter(({ path }) => dirty.get(path)?.id).map(({ path, status }): EditedFile => {
    if (status !== "added" || dirty.get(path)?.base) return { path };
    const source = renames.get(path) ?? namesakes.get(basename(path));
    return source ? { path, movedFrom: source.path } : { path, original: null };
  });
}
