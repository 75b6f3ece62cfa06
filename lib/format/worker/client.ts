import { concat } from "@std/bytes";
import { modifiedSince, orUndefined } from "../../system/files.ts";
import { busyMark, connect, killWorker, startWorker, type Worker } from "./process.ts";
import type { Reply, Request } from "./protocol.ts";

/** How long a worker may take to listen, or to start on a request. */
const PATIENCE_MS = 3000;
/** A worker that has spent this long on one job is stuck in it. */
const LONGEST_JOB_MS = 120_000;

/** Undefined where the plain command has to do the job. */
type Answer = Reply | { timedOut: true } | undefined;

let lastQuestion: Promise<Answer> = Promise.resolve(undefined);

/** Has the worker format `text`, starting it if need be. `deadline` is called when it begins. */
export function askWorker(
  worker: Worker,
  path: string,
  text: string,
  deadline: () => AbortSignal,
): Promise<Answer> {
  const request = { ...worker.place, path, text };
  // The worker takes one file at a time, and the wait for our own must not use up the patience.
  return lastQuestion = lastQuestion.then(async () => {
    const running = await connect(worker.socket);
    const answer = running && await exchange(worker, running, request, deadline);
    if (running && !(answer && "stale" in answer)) return answer;
    const fresh = await startWorker(worker) && await awaitListening(worker);
    return fresh ? exchange(worker, fresh, request, deadline) : undefined;
  });
}

async function awaitListening({ socket }: Worker): Promise<Deno.Conn | undefined> {
  const { delay } = await import("@std/async/delay");
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await delay(5)) {
    const connection = await connect(socket);
    if (connection) return connection;
  }
}

async function exchange(
  worker: Worker,
  connection: Deno.Conn,
  request: Request,
  deadline: () => AbortSignal,
): Promise<Answer> {
  const hangUp = () => orUndefined(() => connection.close());
  const silence = setTimeout(hangUp, PATIENCE_MS);
  let signal: AbortSignal | undefined;
  const chunks: Uint8Array[] = [];
  try {
    let unsent = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
    while (unsent.length) unsent = unsent.subarray(await connection.write(unsent));
    const buffer = new Uint8Array(65536);
    for (let count; (count = await connection.read(buffer));) {
      if (!signal) {
        clearTimeout(silence);
        signal = deadline();
        signal.throwIfAborted();
        signal.addEventListener("abort", hangUp);
      }
      chunks.push(buffer.slice(0, count));
    }
    return JSON.parse(new TextDecoder().decode(concat(chunks)));
  } catch {
    const isBusy = !signal && modifiedSince(busyMark(worker.socket), Date.now() - LONGEST_JOB_MS);
    if (!isBusy) await killWorker(worker.record);
    return signal?.aborted ? { timedOut: true } : undefined;
  } finally {
    clearTimeout(silence);
    hangUp();
  }
}
