import type { Check } from "../model/checks.ts";
import type { Scope, Session } from "../model/project.ts";
import type { Tree, Turn } from "../model/turn.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { listFolder, remove, statOf } from "../system/files.ts";

/** A project as the turn found it. */
export interface Snapshot {
  root: string;
  /** Undefined outside git. */
  tree?: Tree;
  /** The checks that were in force at the person's prompt. */
  checks?: Check[];
}

export function readSnapshot({ session, project }: Scope): Snapshot | undefined {
  return readRecord(session.projectPath(project.root, "snapshot.json"));
}

/** When the snapshot was last stored, or 0. */
export function snapshotTime({ session, project }: Scope): number {
  return statOf(session.projectPath(project.root, "snapshot.json"))?.mtime?.getTime() ?? 0;
}

/** The roots of the projects that the session has worked in. */
export function snapshotRoots(session: Session): string[] {
  return listFolder(session.path("projects")).flatMap(({ name }) =>
    readRecord<Snapshot>(session.path("projects", name, "snapshot.json"))?.root ?? []
  );
}

export function writeSnapshot(scope: Scope, snapshot: Omit<Snapshot, "root">): void {
  const { session, project: { root } } = scope;
  const file = session.projectPath(root, "snapshot.json");
  // An outdated snapshot could make a later change look like none.
  if (!writeRecord(file, { ...snapshot, root }, { exact: ["root", "tree", "checks"] })) {
    remove(file);
  }
}

/** When the turn began: at its snapshot or, where that was kept from earlier, at its first tool. */
export function startOf(scope: Scope & { turn: Turn }): number {
  if (scope.turn.isBranch) return 0;
  return Math.min(snapshotTime(scope) || Infinity, scope.turn.tools[0]?.at ?? Infinity);
}
