// Exact copies of uncommitted files, stored once by content for all sessions and projects. A copy
// has git's name for its content, and its modification time is the day until which it is wanted.
import { MAX_COPIED_BYTES } from "../model/limits.ts";
import { listFolder, orUndefined, readBytes, remove, statOf } from "../system/files.ts";
import { statePath, writePrivate } from "./records.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const BLOCK_BYTES = 4096;
/** What a command destroyed may exist nowhere else, so it stays longer and is the last to go. */
export const DAYS_KEPT = { seen: 14, destroyed: 30 };

const copyPath = (blob: string) => statePath("copies", blob);
/** One byte for each block that the copies take, so that one `stat` gives their size. */
const tallyPath = () => statePath("copies.tally");
const blocksOf = (bytes: number) => Math.ceil(bytes / BLOCK_BYTES) || 1;

export function hasCopy(blob: string): boolean {
  return statOf(copyPath(blob)) !== undefined;
}

export function readCopy(blob: string): Uint8Array | undefined {
  return readBytes(copyPath(blob));
}

/** Says whether the content is now stored. */
export function keepCopy(blob: string, bytes: Uint8Array, days = DAYS_KEPT.seen): boolean {
  if (extendCopy(blob, days)) return true;
  orUndefined(() => {
    writePrivate(copyPath(blob), bytes);
    const blocks = new Uint8Array(blocksOf(bytes.length));
    Deno.writeFileSync(tallyPath(), blocks, { append: true, mode: 0o600 });
  });
  if (!extendCopy(blob, days)) return false;
  if ((statOf(tallyPath())?.size ?? 0) > blocksOf(MAX_COPIED_BYTES)) trimCopies();
  return hasCopy(blob);
}

/** Keeps a copy for at least `days` more. False when there is none. */
export function extendCopy(blob: string, days: number): boolean {
  const stat = statOf(copyPath(blob));
  const until = Date.now() + days * DAY_MS;
  if (stat && Number(stat.mtime) < until) {
    // The extra day spares the next prompts this write.
    const time = new Date(until + DAY_MS);
    orUndefined(() => Deno.utimeSync(copyPath(blob), time, time));
  }
  return stat !== undefined;
}

/** Removes the copies that have expired and, over the cap, those that would expire first. */
export function trimCopies(): void {
  const copies = listFolder(statePath("copies")).map(({ name }) => {
    const stat = statOf(copyPath(name));
    return { name, until: Number(stat?.mtime ?? 0), blocks: blocksOf(stat?.size ?? 0) };
  }).sort((a, b) => a.until - b.until);
  // A copy that another hook is writing still has the present time.
  const { expired = [], kept = [] } = Object.groupBy(
    copies,
    ({ until }) => until < Date.now() - 60_000 ? "expired" : "kept",
  );
  for (const { name } of expired) remove(copyPath(name));
  let total = kept.reduce((sum, { blocks }) => sum + blocks, 0);
  const cap = blocksOf(MAX_COPIED_BYTES);
  // Room to spare, or each new copy would list the whole store again.
  const goal = total > cap ? cap * 0.8 : cap;
  for (const { name, blocks } of kept) {
    if (total > goal && remove(copyPath(name))) total -= blocks;
  }
  if (copies.length) orUndefined(() => writePrivate(tallyPath(), new Uint8Array(total)));
}
