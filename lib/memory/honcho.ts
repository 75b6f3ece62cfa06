// Changes wait in an outbox until the server has taken them. Once a call has failed, hooks stay
// away from the server until `gate memory sync`, which they start in the background, has reached it.
import { log } from "../state/log.ts";
import { readRecord, recordsIn, statePath, writeRecord } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { exists, listFolder, readText, remove } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { selfCommand } from "../system/self.ts";
import { startDetached } from "../system/start_detached.ts";
import { messageOf } from "../system/user_error.ts";
import { HonchoApi, type HonchoServer, type MemoryKey, sessionNameOf } from "./_honcho_api.ts";
import type { Memory } from "./local_store.ts";

type OutboxEntry = { save: Memory } | { delete: MemoryKey };

interface Outage {
  reason: string;
  triedAt: number;
}

/** The time for all the calls of one hook together, and for each step of a command. */
const DEADLINE_MS = { hook: 1000, command: 5000 };
/** A hook waits this long for a first answer, or three times what that took at the last sync. */
const MIN_GREETING_MS = 200;
const PROBE_EVERY_MS = 30_000;

/** Deletes memories from `honcho`, and from the outboxes of servers that were set up before it. */
export function withdraw(keys: MemoryKey[], honcho?: Honcho): void {
  const outboxes = listFolder(statePath("memory")).filter(({ isDirectory }) => isDirectory);
  for (const key of keys) {
    for (const { name } of outboxes) {
      const file = changeFile(statePath("memory", name), key);
      if ("save" in (readRecord<OutboxEntry>(file) ?? {})) remove(file);
    }
    honcho?.enqueue({ delete: key });
  }
}

function changeFile(outbox: string, key: MemoryKey): string {
  return `${outbox}/${sessionNameOf(key)}.json`;
}

function syncInBackground(): Promise<number> {
  return startDetached([...selfCommand(), "memory", "sync"], { cwd: "/" });
}

export class Honcho {
  readonly #folder: string;
  #hookApi?: HonchoApi;

  constructor(readonly server: HonchoServer, readonly caller: keyof typeof DEADLINE_MS) {
    this.#folder = statePath("memory", `honcho-${nameFor(`${server.url} ${server.workspace}`)}`);
  }

  get address(): string {
    return this.server.url.replace(/\/\/[^/]*@/, "//");
  }

  /** For the person: why the last call failed, if it did. */
  trouble(): string | undefined {
    const outage = this.#outage();
    return outage && `Cannot use Honcho at ${this.address}: ${outage.reason}. ` +
        `Changes that wait for it: ${recordsIn(this.#folder).length}`;
  }

  /** Takes the place of any earlier change to the same memory. */
  enqueue(change: OutboxEntry): void {
    writeRecord(changeFile(this.#folder, "save" in change ? change.save : change.delete), change);
  }

  async send(): Promise<void> {
    if (!recordsIn(this.#folder).length) return;
    await this.#attempt(() =>
      withLock(`${this.#folder}.lock`, this.#api().signal, async () => {
        for (const file of recordsIn(this.#folder)) {
          const [stored, change] = [readText(file), readRecord<OutboxEntry>(file)];
          if (change && "save" in change) await this.#api().save(change.save);
          else if (change) await this.#api().delete(change.delete);
          if (readText(file) === stored) remove(file);
        }
      })
    );
  }

  /** The server's nearest memories, without those that were changed here since. */
  async search(scopes: string[], query: string): Promise<Memory[]> {
    const found = await this.#attempt(() => {
      const api = this.#api();
      return Promise.all(scopes.map((scope) => api.search(scope, query)));
    });
    return found?.flat().filter((memory) => !exists(changeFile(this.#folder, memory))) ?? [];
  }

  /** The server's last version of a memory, unless that was changed here since. */
  async newest(key: MemoryKey): Promise<Memory | undefined> {
    if (exists(changeFile(this.#folder, key))) return undefined;
    return await this.#attempt(() => this.#api().newest(key));
  }

  /** Sends what waits, and ends the outage if the server is quick enough for a hook. */
  async sync(): Promise<void> {
    await this.send();
    if (recordsIn(this.#folder).length) return;
    await this.#attempt(async () => {
      const asInHook = new HonchoApi(this.server, AbortSignal.timeout(DEADLINE_MS.hook));
      await asInHook.search("none", "gate");
      writeRecord(`${this.#folder}.pace`, { ms: asInHook.greetingMs });
      remove(`${this.#folder}.json`);
    });
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    const outage = this.#outage();
    try {
      if (!outage || this.caller === "command") return await work();
      const isDue = Math.abs(Date.now() - outage.triedAt) > PROBE_EVERY_MS;
      if (isDue && this.#noteOutage(outage.reason)) await syncInBackground();
    } catch (error) {
      const timedOut = error instanceof DOMException && error.name === "TimeoutError";
      const reason = timedOut ? "it did not answer in time" : messageOf(error);
      const isNew = !this.#outage();
      if (isNew) log({ type: "error", message: `memory: cannot use Honcho: ${reason}` });
      this.#noteOutage(reason);
      // A server that was never timed may only be distant.
      if (isNew && timedOut && this.caller === "hook" && !this.#usualMs()) await syncInBackground();
    }
  }

  #outage(): Outage | undefined {
    return readRecord<Outage>(`${this.#folder}.json`);
  }

  #usualMs(): number {
    return readRecord<{ ms: number }>(`${this.#folder}.pace`)?.ms ?? 0;
  }

  #noteOutage(reason: string): boolean {
    return writeRecord(`${this.#folder}.json`, { reason, triedAt: Date.now() } satisfies Outage);
  }

  #api(): HonchoApi {
    const deadline = () => AbortSignal.timeout(DEADLINE_MS[this.caller]);
    if (this.caller === "command") return new HonchoApi(this.server, deadline());
    const patienceMs = Math.min(Math.max(MIN_GREETING_MS, 3 * this.#usualMs()), DEADLINE_MS.hook);
    const greeting = AbortSignal.timeout(patienceMs);
    return this.#hookApi ??= new HonchoApi(this.server, deadline(), greeting);
  }
}
