import { statePath } from "../state/records.ts";
import { listFolder, remove } from "../system/files.ts";
import { killWorker } from "./_worker_process.ts";

/** Ends every formatter worker of this user. */
export async function stopWorkers(): Promise<void> {
  const folder = statePath("workers");
  await Promise.all(listFolder(folder).map(({ name }) => killWorker(statePath("workers", name))));
  remove(folder);
}
