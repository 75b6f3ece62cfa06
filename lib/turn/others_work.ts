import { join } from "@std/path";
import type { Scope } from "../model/project.ts";
import type { ToolUse, Turn } from "../model/turn.ts";
import { exists, isInside, modifiedSince } from "../system/files.ts";
import { toolsOfOtherSessions } from "./journal.ts";
import { snapshotTime } from "./snapshot.ts";

/** Whether each changed file is just as another session's edit tool left it. */
export function isOthersWork(scope: Scope, { baseline, changes, tools }: Turn): boolean {
  const editsHere = ({ kind, files }: ToolUse) =>
    kind === "edit" && (!files?.length || files.some((file) => isInside(scope.project.root, file)));
  if (!baseline || tools.some(editsHere)) return false;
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
