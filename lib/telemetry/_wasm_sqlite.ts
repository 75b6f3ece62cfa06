// sql.js works on a copy in memory and knows nothing of other programs, so a file is replaced only
// while it is whole and nobody else is using it.
import initSqlJs, { type Database } from "sql.js";
import { statePath } from "../state/records.ts";
import { listFolder, orUndefined, realPath, remove, statOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";

const REMEDY = "With sqlite3 on PATH, gate can share it";
const JOURNAL_MODE_BYTES = [18, 20] as const;

export function readWithWasm(path: string, query: string): Promise<string> {
  return withCopy(path, (database) => database.exec(query)[0]?.values.join("\n") ?? "");
}

export async function writeWithWasm(link: string, script: string): Promise<void> {
  const path = realPath(link);
  const before = Deno.statSync(path);
  Deno.openSync(path, { write: true }).close();
  const bytes = await withCopy(path, (database, original) => {
    const changed = database.run(script).export();
    // sql.js would turn a database's write-ahead logging off.
    changed.set(original.subarray(...JOURNAL_MODE_BYTES), JOURNAL_MODE_BYTES[0]);
    return changed;
  });
  // The name is fixed, so that what a killed writer left is overwritten by the next.
  const staged = `${path}.${nameFor(statePath())}.tmp`;
  try {
    Deno.writeFileSync(staged, bytes, { mode: before.mode! & 0o777 });
    if (Deno.uid() === 0) Deno.chownSync(staged, before.uid, before.gid);
    const file = Deno.openSync(staged, { write: true });
    file.syncSync();
    file.close();
    if (isOpenElsewhere(path) || hasJournal(path) || changedSince(path, before)) {
      throw new Error(`another program is using it. ${REMEDY}`);
    }
    Deno.renameSync(staged, path);
  } finally {
    remove(staged);
  }
}

async function withCopy<T>(path: string, use: (database: Database, bytes: Uint8Array) => T) {
  const { Database } = await initSqlJs();
  if (hasJournal(path)) throw new Error(`part of it is in another program's journal. ${REMEDY}`);
  const bytes = Deno.readFileSync(path);
  const database = new Database(bytes.slice());
  try {
    return use(database, bytes);
  } finally {
    database.close();
  }
}

/** Whether the file alone lacks committed rows, or holds half of a transaction. */
function hasJournal(path: string): boolean {
  return ["-wal", "-journal"].some((suffix) => statOf(path + suffix)?.size);
}

function changedSince(path: string, before: Deno.FileInfo): boolean {
  const version = ({ ino, size, mtime }: Deno.FileInfo) => `${ino} ${size} ${mtime?.getTime()}`;
  return version(Deno.statSync(path)) !== version(before);
}

/** Such a program would be left with the old file. Only Linux tells, and macOS has `sqlite3`. */
function isOpenElsewhere(path: string): boolean {
  return listFolder("/proc").filter(({ name }) => /^\d+$/.test(name)).some(({ name: pid }) =>
    listFolder(`/proc/${pid}/fd`).some(({ name }) =>
      orUndefined(() => Deno.readLinkSync(`/proc/${pid}/fd/${name}`)) === path
    )
  );
}
