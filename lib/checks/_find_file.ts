import { join } from "@std/path";
import type { Folder } from "./_folder.ts";

const MAX_FOLDERS = 300;
const NOT_SOURCE = /^(\..*|venv|env|__pycache__|vendor|dist|build|target|coverage)$/;

/**
 * The path from `folder` of the nearest file that `accepts` takes. It passes over installed
 * packages, build output and folders that are `foreign`. A tree too large to search gives "".
 */
export function findFile(
  folder: Folder,
  accepts: (path: string) => boolean,
  foreign = (_below: Folder) => false,
): string | undefined {
  const isSearched = (below: Folder) => !NOT_SOURCE.test(below.name) && !foreign(below);
  let seen = 0;
  for (const below of folder.walk(MAX_FOLDERS, isSearched)) {
    const found = below.entries.filter(({ isDirectory }) => !isDirectory)
      .map(({ name }) => join(below.pathFrom(folder), name)).find((path) => accepts(path));
    if (found) return found;
    seen++;
  }
  return seen === MAX_FOLDERS ? "" : undefined;
}
