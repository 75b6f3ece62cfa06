import { join } from "@std/path";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Scope } from "../model/project.ts";
import type { Change, Tree } from "../model/turn.ts";
import { readText } from "../system/files.ts";
import { textsBefore } from "./earlier_content.ts";

/** How many deleted files have their text compared with that of new ones. */
const MAX_COMPARED = 200;

/** For the path of an added file, the deleted one that had its content or most of its lines. */
export async function findRenames(scope: Scope, changes: Change[], tree?: Tree) {
  const { added = [], deleted = [] } = Object.groupBy(changes, ({ status }) => status);
  const renames = new Map<string, Change>();
  if (!added.length || !deleted.length) return renames;
  const ids = new Map(tree?.files.map(({ path, id }) => [path, id]));
  const byId = new Map(deleted.map((change) => [change.from, change]));
  const compared = deleted.slice(0, MAX_COMPARED);
  const texts = await textsBefore(scope, compared).catch(() => []);
  const sources = texts.map((text) => new Set(wordyLines(text)));

  function byLines(path: string): Change | undefined {
    const lines = wordyLines(readText(join(scope.project.root, path), MAX_FILE_BYTES));
    const shared = sources.map((source) => lines.filter((line) => source.has(line)).length);
    const most = Math.max(...shared);
    return most > lines.length / 2 ? compared[shared.indexOf(most)] : undefined;
  }
  for (const { path } of added) {
    const source = ids.get(path) && byId.get(ids.get(path)) || byLines(path);
    if (source) renames.set(path, source);
  }
  return renames;
}

/** A line's layout, blank lines and lone brackets say nothing of where a text came from. */
function wordyLines(text?: string | null): string[] {
  return text?.replace(/[ \t\r'"`;,(){}[\]]/g, "").split("\n").filter(Boolean) ?? [];
}
