// Small private files of versioned JSON, each replaced atomically or appended to. A record that is
// damaged, or from another format version, reads as absent. Secrets are masked on the way in.
import { dirname, join } from "@std/path";
import { homeFolder, listFolder, orUndefined, readText, statOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { UserError } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { isFields } from "../text/fields.ts";
import { maskSecrets } from "../text/mask_secrets.ts";

const VERSION = 1;
const PRIVATE_FILE = 0o600;
const READ_AT_ONCE = 64 * 1024;

/** A path in gate's state folder. */
export function statePath(...parts: string[]): string {
  const states = Deno.env.get("XDG_STATE_HOME") || join(homeFolder(), ".local/state");
  return join(Deno.env.get("GATE_HOME") || join(states, "gate"), ...parts);
}

/** A path in the state that all sessions share for the project at `root`. */
export function projectStatePath(root: string, ...parts: string[]): string {
  return statePath("projects", nameFor(root), ...parts);
}

export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Stores `content` as it is. Text that may hold a secret goes through `maskSecrets` first. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  writeAtomic(path, content, PRIVATE_FILE);
}

export function readRecord<T extends object>(path: string): T | undefined {
  return decodeRecord<T>(readText(path) ?? "");
}

/**
 * Says whether it was stored: a full disk or a read-only folder must not break a hook. The `exact`
 * fields are not masked. They are for what comes from the person's own files, and is run or put back.
 */
export function writeRecord(
  path: string,
  record: object,
  { exact = [] as string[] } = {},
): boolean {
  return succeeds(() => writePrivate(path, encode(record, exact)));
}

/** For a record that the person asked for. `action` completes "Cannot …". */
export function mustWriteRecord(path: string, record: object, action: string): void {
  if (writeRecord(path, record)) return;
  throw new UserError(`Cannot ${action}: ${statePath()} is full or not writable`);
}

/** The paths of the records in `folder`, in name order. */
export function recordsIn(folder: string): string[] {
  return listFolder(folder).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => join(folder, name));
}

export function appendRecord(path: string, record: object): boolean {
  // The newline comes first, so that a line cut short by a full disk spoils no later one.
  const line = new TextEncoder().encode(`\n${encode(record)}`);
  return succeeds(() => {
    makePrivateFolder(dirname(path));
    Deno.writeFileSync(path, line, { append: true, mode: PRIVATE_FILE });
  });
}

export function readRecords<T extends object>(path: string): T[] {
  return [...recordLines(path)].flatMap((line) => decodeRecord<T>(line) ?? []);
}

/** The appended records from the byte at `offset` on, still encoded, without holding them all. */
export function* recordLines(path: string, offset = 0): Generator<string> {
  const length = (statOf(path)?.size ?? 0) - offset;
  const file = length > 0 && orUndefined(() => Deno.openSync(path));
  if (!file) return;
  const [buffer, decoder] = [new Uint8Array(Math.min(length, READ_AT_ONCE)), new TextDecoder()];
  let rest = "";
  try {
    file.seekSync(offset, Deno.SeekMode.Start);
    for (let size; (size = orUndefined(() => file.readSync(buffer)));) {
      const lines = (rest + decoder.decode(buffer.subarray(0, size), { stream: true })).split("\n");
      rest = lines.pop()!;
      yield* lines.filter(Boolean);
    }
    if (rest) yield rest;
  } finally {
    file.close();
  }
}

/** True for exactly one caller, however many race for `path`; and when nothing can be stored. */
export function claim(path: string): boolean {
  if (!succeeds(() => makePrivateFolder(dirname(path)))) return true;
  try {
    Deno.openSync(path, { createNew: true, write: true, mode: PRIVATE_FILE }).close();
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.AlreadyExists);
  }
}

function encode(record: object, exact: string[] = []): string {
  const fields = Object.entries(record)
    .map(([name, value]) => [name, exact.includes(name) ? value : masked(value)]);
  return JSON.stringify({ v: VERSION, ...Object.fromEntries(fields) });
}

/** A field named `path` stays as it is, since gate has to find that file again. */
function masked(value: unknown): unknown {
  if (typeof value === "string") return maskSecrets(value);
  if (Array.isArray(value)) return value.map(masked);
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, name === "path" ? inner : masked(inner)]),
  );
}

export function decodeRecord<T>(text: string): T | undefined {
  if (!text) return undefined;
  const { v, ...record } = orUndefined(() => JSON.parse(text)) ?? {};
  return v === VERSION ? record : undefined;
}

function succeeds(write: () => void): boolean {
  return orUndefined(() => (write(), true)) ?? false;
}
