// Each event is a file of its own until it is in the database, so a kill loses none.
import { readRecord, statePath, writeRecord } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { listFolder, remove } from "../system/files.ts";
import { type SubagentEvent, writeEvents } from "./events.ts";

const queuePath = (...parts: string[]) => statePath("telemetry-queue", ...parts);

export function enqueue(event: SubagentEvent): boolean {
  return writeRecord(queuePath(`${event.time}-${crypto.randomUUID()}.json`), event);
}

/** The files of the events that wait, oldest first. */
export function queuedFiles(): string[] {
  return listFolder(queuePath()).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => queuePath(name));
}

/**
 * Moves the queue into the database, or throws the reason why it cannot. Whoever has held the lock
 * looks at the queue again, so a caller that runs out of `patienceMs` can leave its event to them.
 */
export async function flushQueue(database: string, patienceMs: number, signal: AbortSignal) {
  while (queuedFiles().length) {
    const patience = AbortSignal.timeout(patienceMs);
    const progressed = await withLock(statePath("telemetry.lock"), patience, async () => {
      const files = queuedFiles();
      const events = files.flatMap((file) => readRecord<SubagentEvent>(file) ?? []);
      if (events.length) await writeEvents(database, events, signal);
      return files.filter(remove).length === files.length;
    }).catch((error) => {
      if (error !== patience.reason) throw error;
    });
    if (!progressed) return;
  }
}
