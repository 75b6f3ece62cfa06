// Only SQLite itself can take part in the locks, journals and write-ahead logs of other programs,
// so the machine's `sqlite3` does the work. A machine without one gets `_wasm_sqlite.ts`.
// Since `sqlite3` may be of any age and build, the SQL uses no JSON function and no `UPDATE FROM`.
import { dirname } from "@std/path";
import { makePrivateFolder } from "../state/records.ts";
import { isFile, statOf } from "../system/files.ts";
import { run } from "../system/run.ts";
import { which } from "../system/which.ts";

const BUSY_MS = 300;
const MAX_TEXT_CHARS = 4096;
/** Up to these sizes, a write takes a few tens of milliseconds. */
const QUICK_BYTES = { native: 32 * 2 ** 20, wasm: 2 * 2 ** 20 };

const sqlite3 = () => which("sqlite3");

/** An SQL expression for `text`, in which no quote, line break or NUL has a meaning. */
export function sqlText(text: string | undefined): string {
  if (text === undefined) return "NULL";
  // A function takes about a hundred arguments.
  const pieces = text.slice(0, MAX_TEXT_CHARS).toWellFormed().match(/[^]{1,100}/gu) ?? [""];
  return pieces.map((piece) => `char(${[...piece].map((c) => c.codePointAt(0))})`).join(" || ");
}

export function isQuickToWrite(path: string): boolean {
  return (statOf(path)?.size ?? 0) <= QUICK_BYTES[sqlite3() ? "native" : "wasm"];
}

/** Runs a script, creating the file if need be. When it throws, the database is as it was. */
export async function writeDatabase(path: string, script: string, signal: AbortSignal) {
  // The mode is the owner's wish, even where root could override it.
  if (!((statOf(path)?.mode ?? 0o200) & 0o222)) throw new Error("the file is read-only");
  makePrivateFolder(dirname(path));
  if (!statOf(path)) Deno.openSync(path, { create: true, write: true, mode: 0o600 }).close();
  if (await runNative(path, script, signal) !== undefined) return;
  await (await import("./_wasm_sqlite.ts")).writeWithWasm(path, script);
}

/** The rows of `SELECT columns rest`, with each value as text. */
export async function select(path: string, columns: string[], rest: string, signal: AbortSignal) {
  const quoted = columns.map((column) => `quote(${column})`).join(" || ' ' || ");
  const query = `SELECT ${quoted} ${rest};`;
  const output = await runNative(path, query, signal) ??
    await (await import("./_wasm_sqlite.ts")).readWithWasm(path, query);
  const values = [...output.matchAll(/'((?:[^']|'')*)'|\S+/g)]
    .map(([bare, text]) => text?.replaceAll("''", "'") ?? bare);
  return [...Map.groupBy(values, (_, index) => Math.floor(index / columns.length)).values()];
}

/** What the script printed, or undefined on a machine without `sqlite3`. */
async function runNative(path: string, script: string, signal: AbortSignal) {
  if (!isFile(path)) throw new Error("it is not a file");
  const program = sqlite3();
  if (!program) return undefined;
  const { code, stdout, stderr, aborted } = await run(
    [program, "-batch", "-bail", "-init", "/dev/null", path],
    { cwd: "/", signal, input: `.timeout ${BUSY_MS}\n${script}\n` },
  );
  if (code === 0) return new TextDecoder().decode(stdout);
  const reason = stderr.split("\n")[0].replace(/^.*?near line \d+: | \(\d+\)$/g, "");
  throw new Error(aborted ? "sqlite3 ran out of time" : reason || `sqlite3 exited with ${code}`);
}
