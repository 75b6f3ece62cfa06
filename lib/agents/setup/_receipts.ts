// Gate's notes on each file and folder that installing changed.
import { dirname } from "@std/path";
import { readRecord, statePath, writeRecord } from "../../state/records.ts";
import { exists, foldersUp, orUndefined, remove } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import type { Receipt } from "./_merge_entries.ts";

const receiptFor = (path: string) => statePath("installed", `${nameFor(path)}.json`);

export function readReceipt(path: string): Receipt | undefined {
  return readRecord<Receipt>(receiptFor(path));
}

export function writeReceipt(path: string, receipt: Receipt): void {
  writeRecord(receiptFor(path), receipt);
}

export function dropReceipt(path: string): void {
  remove(receiptFor(path));
}

/** Writes a file, and notes each folder that had to be made for it. */
export function saveFile(path: string, text: string): void {
  const missing = foldersUp(dirname(path)).filter((folder) => !exists(folder));
  Deno.mkdirSync(dirname(path), { recursive: true });
  for (const folder of missing) writeRecord(receiptFor(folder), {});
  writeAtomic(path, text);
}

/** Removes a file, and the folders that were made for it unless something else is in them now. */
export function deleteFile(path: string): void {
  Deno.removeSync(path);
  for (const folder of foldersUp(dirname(path)).filter(readReceipt)) {
    orUndefined(() => Deno.removeSync(folder));
    if (!exists(folder)) dropReceipt(folder);
  }
}
