import { readRecord, statePath, writeRecord } from "../state/records.ts";
import { exists, foldersUp, listFolder, remove } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { UserError } from "../system/user_error.ts";

const fileFor = (folder: string) => statePath("trusted", `${nameFor(folder)}.json`);

/** Whether the person has trusted `root` or a folder above it. */
export function isTrusted(root: string): boolean {
  if (!exists(statePath("trusted"))) return false;
  return foldersUp(root).some((folder) => storedFolder(fileFor(folder)) === folder);
}

export function trust(folder: string): void {
  if (!writeRecord(fileFor(folder), { folder })) {
    throw new UserError(`Cannot trust ${folder}: ${statePath()} is not writable`);
  }
}

export function revokeTrust(folder: string): boolean {
  return remove(fileFor(folder));
}

export function trustedFolders(): string[] {
  return listFolder(statePath("trusted"))
    .flatMap(({ name }) => storedFolder(statePath("trusted", name)) ?? []).sort();
}

function storedFolder(file: string): string | undefined {
  return readRecord<{ folder: string }>(file)?.folder;
}
