import { mustWriteRecord, readRecord, recordsIn, statePath } from "../state/records.ts";
import { exists, foldersUp, remove } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";

const fileFor = (folder: string) => statePath("trusted", `${nameFor(folder)}.json`);

/** Whether the person has trusted `root` or a folder above it. */
export function isTrusted(root: string): boolean {
  if (!exists(statePath("trusted"))) return false;
  return foldersUp(root).some((folder) => storedFolder(fileFor(folder)) === folder);
}

export function trust(folder: string): void {
  mustWriteRecord(fileFor(folder), { folder }, `trust ${folder}`);
}

export function revokeTrust(folder: string): boolean {
  return remove(fileFor(folder));
}

export function trustedFolders(): string[] {
  return recordsIn(statePath("trusted")).flatMap((file) => storedFolder(file) ?? []).sort();
}

function storedFolder(file: string): string | undefined {
  return readRecord<{ folder: string }>(file)?.folder;
}
