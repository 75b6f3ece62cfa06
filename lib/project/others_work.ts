import { join } from "@std/path";
import { toolsOfOtherSessions } from "../state/journal.ts";
import { exists, modifiedSince } from "../system/files.ts";
import { type Scope, snapshotTime } from "./snapshot.ts";
import type { Turn } from "./turn.ts";

/** Whether each changed file is just as another session's edit tool left it. */
export function isOthersWork(scope: Scope, { baseline, changes, tools }: Turn): boolean {
  if (!baseline || tools.some(({ kind }) => kind === "edit")) return false;
  const editedAt = new Map<string, number>();
  for (
    const { files = [], phase, at } of toolsOfOtherSessions(scope.session, snapshotTime(scope))
  ) {
    if (phase !== "finished") continue;
    for (const file of files) editedAt.set(file, Math.max(at, editedAt.get(file) ?? 0));
  }
  return changes.map(({ path }) => join(scope.project.root, path)).every((file) =>
    editedAt.has(file) && exists(file) && !modifiedSince(file, editedAt.get(file)!)
  );
}
