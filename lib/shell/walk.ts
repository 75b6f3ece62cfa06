import { basename } from "@std/path";
import { isInstalled } from "../catalog/paths.ts";
import { linkStatOf, listFolder } from "../system/files.ts";
import { MAX_ENTRIES } from "./limits.ts";

export interface WalkEntry extends Pick<Deno.DirEntry, "isFile" | "isDirectory" | "isSymlink"> {
  /** From where the walk began: empty, or starting with a slash. */
  below: string;
  depth: number;
}

/**
 * Visits `start` and what lies below it, nearest first, and enters the folders for which `visit`
 * gives true. Says whether it finished within the limit.
 */
export function walk(start: string, visit: (entry: WalkEntry) => boolean): boolean {
  const stat = linkStatOf(start);
  const entries: WalkEntry[] = stat ? [{ ...stat, below: "", depth: 0 }] : [];
  let finished = true;
  for (const entry of entries) {
    const { below, depth, isDirectory } = entry;
    if (!visit(entry) || !isDirectory || below.endsWith("/.git") || isInstalled(basename(below))) {
      continue;
    }
    finished &&= entries.length < MAX_ENTRIES;
    for (const inner of finished ? listFolder(start + below) : []) {
      entries.push({ ...inner, below: `${below}/${inner.name}`, depth: depth + 1 });
    }
  }
  return finished;
}
