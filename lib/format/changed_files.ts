import { basename } from "@std/path";
import type { Change, Tree } from "../project/tree.ts";
import type { EditedFile } from "./format_files.ts";

/**
 * The uncommitted files among `changes`. A new file with the content or the name of a deleted one
 * counts as moved, so that it is judged by its past.
 */
export function changedFiles(changes: Change[], tree: Tree): EditedFile[] {
  const dirty = new Map(tree.files.map((file) => [file.path, file]));
  const deleted = new Map(
    changes.filter(({ status }) => status === "deleted")
      .flatMap(({ path }) => [[dirty.get(path)?.base, path], [basename(path), path]]),
  );
  return changes.flatMap(({ path, status }): EditedFile | [] => {
    const { id, base } = dirty.get(path) ?? {};
    if (!id) return [];
    if (status !== "added" || base) return { path };
    const movedFrom = deleted.get(id) ?? deleted.get(basename(path));
    return movedFrom ? { path, movedFrom } : { path, original: null };
  });
}
