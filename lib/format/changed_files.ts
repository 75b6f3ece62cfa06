import { basename, join } from "@std/path";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Change, Tree } from "../model/turn.ts";
import { readText } from "../system/files.ts";
import { gitBlobs } from "../system/git.ts";
import type { EditedFile } from "./format_files.ts";

/** How many deleted files have their text compared with that of new ones. */
const MAX_COMPARED = 100;

/**
 * The uncommitted files among `changes`. A new file with the content, the name or most of the lines
 * of a deleted one counts as moved, so that it is judged by its past.
 */
export async function changedFiles(root: string, changes: Change[], tree: Tree) {
  const dirty = new Map(tree.files.map((file) => [file.path, file]));
  const gone = changes.filter(({ status }) => status === "deleted")
    .map(({ path }) => ({ path, base: dirty.get(path)?.base }));
  const deleted = new Map(gone.flatMap(({ path, base }) => [[base, path], [basename(path), path]]));
  let origins: Map<string, string> | undefined;
  const files: EditedFile[] = [];
  for (const { path, status } of changes) {
    const { id, base } = dirty.get(path) ?? {};
    if (!id) continue;
    if (status !== "added" || base) {
      files.push({ path });
      continue;
    }
    const movedFrom = deleted.get(id) ?? deleted.get(basename(path)) ??
      mainOrigin(join(root, path), origins ??= await originsOfLines(root, gone));
    files.push(movedFrom ? { path, movedFrom } : { path, original: null });
  }
  return files;
}

/** For each committed line of the deleted files, the path of one that held it. */
async function originsOfLines(root: string, gone: { path: string; base?: string | null }[]) {
  // An id is a mode and a hash.
  const paths = new Map(
    gone.slice(0, MAX_COMPARED).flatMap(({ path, base }) =>
      base ? [[base.split(":")[1], path]] : []
    ),
  );
  const origins = new Map<string, string>();
  for (const [id, bytes] of await gitBlobs(root, [...paths.keys()]).catch(() => [])) {
    if (bytes.length > MAX_FILE_BYTES) continue;
    for (const line of wordyLines(new TextDecoder().decode(bytes))) {
      origins.set(line, paths.get(id)!);
    }
  }
  return origins;
}

function mainOrigin(file: string, origins: Map<string, string>): string | undefined {
  const lines = origins.size ? wordyLines(readText(file, MAX_FILE_BYTES) ?? "") : [];
  const shares = [...Map.groupBy(lines, (line) => origins.get(line))];
  return shares.find(([, share]) => share.length > lines.length / 2)?.[0];
}

/** Blank lines and lone brackets say nothing of where a text came from. */
function wordyLines(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => /\w/.test(line));
}
