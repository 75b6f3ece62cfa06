import { join } from "@std/path";
import type { Folder } from "./_folder.ts";

const MAX_FOLDERS = 300;
const NOT_SOURCE = /^(\..*|venv|env|__pycache__|vendor|dist|build|target|coverage)$/;

/**
 * Whether a file in or below `folder` is accepted, by its path from there. Installed packages and
 * build output are passed over. A tree too large to search is taken to have one.
 */
export function holdsFile(folder: Folder, accepts: (path: string) => boolean): boolean {
  let seen = 0;
  for (const below of folder.walk(MAX_FOLDERS, ({ name }) => !NOT_SOURCE.test(name))) {
    const within = below.path.slice(folder.path.length).replace(/^\//, "");
    const isWanted = ({ name, isDirectory }: Deno.DirEntry) =>
      !isDirectory && accepts(join(within, name));
    if (below.entries.some(isWanted)) return true;
    seen++;
  }
  return seen === MAX_FOLDERS;
}
