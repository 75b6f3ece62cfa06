import { Folder } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import type { Package } from "../types.ts";

/** `commands` has for each lock file what compares it with the manifest, offline and without writing. */
export function lockChecks(
  folder: Folder,
  manifest: string,
  commands: Record<string, string>,
): NonNullable<Package["extras"]> {
  return Object.entries(commands)
    .filter(([file, run]) => folder.has(file) && which(run.split(" ")[0])).slice(0, 1)
    .map(([source, run]) => ({ name: "lockfile", run, source, paths: [manifest, source] }));
}
