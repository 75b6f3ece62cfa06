import { dirname, join } from "@std/path";
import { VERSION } from "../../model/version.ts";
import {
  makePrivateFolder,
  readRecord,
  statePath,
  writePrivate,
  writeRecord,
} from "../../state/records.ts";
import {
  linkStatOf,
  listFolder,
  orUndefined,
  readText,
  realPath,
  remove,
} from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { startDetached } from "../../system/start_detached.ts";
import { which } from "../../system/which.ts";
import type { Choice } from "../choose_formatter.ts";
import type { PrettierInstall } from "./protocol.ts";

/** A project's prettier worker, whether or not it is running. */
export interface Worker {
  root: string;
  node: string;
  place: PrettierInstall;
  socket: string;
  record: string;
}

const PRETTIER_ENTRY = /^(.*)\/bin(?:\/prettier\.cjs|-prettier\.js)$/;
const SCRIPTED_ENTRY = /\$basedir\w*"?\/'?(\.\.\/[^"'\n]+prettier\.c?js)/;

/** The worker that can stand in for the chosen program, if one can. */
export function workerFor(
  root: string,
  { formatter, program, cwd }: Choice,
): Worker | undefined {
  const install = formatter.hasWorker && program && packageOf(program);
  const node = install && which("node");
  const sockets = node && socketFolder();
  if (!sockets) return undefined;
  const record = statePath("workers", `${nameFor(root)}.json`);
  const socket = join(sockets, nameFor([record, VERSION, node].join("\0")));
  return { root, node, place: { install, cwd }, socket, record };
}

export function busyMark(socket: string): string {
  return `${socket}.busy`;
}

export function connect(socket: string): Promise<Deno.Conn | undefined> {
  return Deno.connect({ transport: "unix", path: socket }).catch(() => undefined);
}

export async function isListening(socket: string): Promise<boolean> {
  const connection = await connect(socket);
  connection?.close();
  return !!connection;
}

/** Starts the worker in place of any earlier one, and says whether it could. */
export async function startWorker(worker: Worker, likely: string[] = []): Promise<boolean> {
  const { root, node, place, socket, record } = worker;
  const { workerScript } = await import("./script.ts");
  const script = record.replace(/json$/, "cjs");
  try {
    const settings = { ...place, root, socket, busyMark: busyMark(socket), record, likely };
    writePrivate(script, workerScript(settings));
    // Without the record, it exits by itself.
    return writeRecord(record, { socket, pid: await startDetached([node, script], { cwd: root }) });
  } catch {
    return false;
  }
}

/** Kills the worker that `record` names, which works on a stuck one too. */
export async function killWorker(record: string): Promise<void> {
  const { pid, socket } = readRecord<{ pid: number; socket: string }>(record) ?? {};
  if (!pid || !socket) return;
  // Once nothing listens, the process id may be another program's.
  if (await isListening(socket)) orUndefined(() => Deno.kill(-pid, "SIGKILL"));
  for (const file of [socket, busyMark(socket), record]) remove(file);
}

/** The folder of the prettier package, behind a link or behind pnpm's script. */
function packageOf(program: string): string | undefined {
  const scripted = () => readText(program, 16_384)?.match(SCRIPTED_ENTRY)?.[1] ?? "";
  return realPath(program).match(PRETTIER_ENTRY)?.[1] ??
    realPath(join(dirname(program), scripted())).match(PRETTIER_ENTRY)?.[1];
}

/** A socket's path has about 100 bytes, which the state folder or TMPDIR can use up. */
function socketFolder(): string | undefined {
  const folder = `/tmp/gate-${Deno.uid()}`;
  orUndefined(() => makePrivateFolder(folder));
  const stat = linkStatOf(folder);
  const isPrivate = stat?.isDirectory && stat.uid === Deno.uid() && !(stat.mode! & 0o077);
  return isPrivate ? folder : undefined;
}

/** Ends every formatter worker of this user. */
export async function stopWorkers(): Promise<void> {
  const folder = statePath("workers");
  await Promise.all(listFolder(folder).map(({ name }) => killWorker(statePath("workers", name))));
  remove(folder);
}
