import { concat } from "@std/bytes";
import { orUndefined } from "../../system/files.ts";
import { connect, killWorker, startWorker, type Worker } from "./process.ts";
import type { Reply, Request } from "./protocol.ts";

/** How long a worker may take to listen, or to show that it is alive. */
const PATIENCE_MS = 3000;

/** Undefined where the plain command has to do the job. */
type Answer = Reply | { timedOut: true } | undefined;

let lastQuestion: Promise<Answer> = Promise.resolve(undefined);

/** Has the worker format `text`, starting it if need be. `deadline` is called when its turn comes. */
export function askWorker(
  worker: Worker,
  path: string,
  text: string,
  deadline: () => AbortSignal,
): Promise<Answer> {
  const request = { ...worker.place, path, text };
  // A worker that is busy with one file would look stuck to the next.
  return lastQuestion = lastQuestion.then(async () => {
    const running = await connect(worker.socket);
    const answer = running && await exchange(worker, running, request, deadline());
    if (running && !(answer && "stale" in answer)) return answer;
    const fresh = await startWorker(worker) && await awaitListening(worker);
    return fresh ? exchange(worker, fresh, request, deadline()) : undefined;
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
  signal: AbortSignal,
): Promise<Answer> {
  const hangUp = () => orUndefined(() => connection.close());
  const silence = setTimeout(hangUp, PATIENCE_MS);
  signal.addEventListener("abort", hangUp);
  const chunks: Uint8Array[] = [];
  try {
    signal.throwIfAborted();
    let unsent = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
    while (unsent.length) unsent = unsent.subarray(await connection.write(unsent));
    const buffer = new Uint8Array(65536);
    for (let count; (count = await connection.read(buffer));) {
      clearTimeout(silence);
      chunks.push(buffer.slice(0, count));
    }
    return JSON.parse(new TextDecoder().decode(concat(chunks)));
  } catch {
    await killWorker(worker.record);
    return signal.aborted && chunks.length ? { timedOut: true } : undefined;
  } finally {
    clearTimeout(silence);
    hangUp();
  }
}
