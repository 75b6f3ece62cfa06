import { join } from "@std/path";
import { listFolder, remove, statOf } from "../system/files.ts";
import { DAYS_KEPT, trimCopies } from "./copies.ts";
import { claim, statePath } from "./records.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Removes old sessions, copies, check results and logs, at most once a day. */
export function prune(): void {
  if (!claim(statePath("pruned", new Date().toISOString().slice(0, 10)))) return;
  removeOlder(statePath("pruned"), 1);
  removeOlder(statePath("allowed"), 1);
  removeOlder(statePath("sessions"), 14);
  trimCopies();
  removeOlder(statePath("compiled"), 30);
  removeOlder(statePath("log"), 90);
  for (const { name } of listFolder(statePath("projects"))) {
    for (const cause of listFolder(statePath("projects", name, "saves"))) {
      removeOlder(statePath("projects", name, "saves", cause.name), DAYS_KEPT.destroyed);
    }
    removeOlder(statePath("projects", name, "results"), 2);
    removeOlder(statePath("projects", name, "output"), 2);
    removeOlder(statePath("projects", name, "copy"), 1);
    removeOlder(statePath("projects", name, "build"), 14);
    removeOlder(statePath("projects", name, "sdd", "transcripts"), 30);
  }
}

function removeOlder(folder: string, days: number): void {
  for (const { name } of listFolder(folder)) {
    const modified = statOf(join(folder, name))?.mtime?.getTime() ?? Date.now();
    if (Date.now() - modified > days * DAY_MS) remove(join(folder, name));
  }
}
