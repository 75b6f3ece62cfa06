// A file's time tells who wrote it, so gate's own rewrite of its layout must not hide that time.
import type { Scope } from "../model/project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { changedAt } from "../system/files.ts";

/** By absolute path: the time that gate's rewrite left on the file, and the one that it had. */
type Rewrites = Record<string, { byGate: number; byAuthor: number }>;

/** Gives when a file's author last wrote it. */
export function authorsClock(scope: Scope): (file: string) => number {
  const rewrites = readRecord<Rewrites>(recordPath(scope)) ?? {};
  return (file) => {
    const time = changedAt(file);
    return rewrites[file]?.byGate === time ? rewrites[file].byAuthor : time;
  };
}

/** `authored` has the {@linkcode authorsClock} time of each file that gate has just rewritten. */
export function noteRewrites(scope: Scope, authored: [file: string, time: number][]): void {
  const rewrites = readRecord<Rewrites>(recordPath(scope)) ?? {};
  for (const [file, byAuthor] of authored) rewrites[file] = { byGate: changedAt(file), byAuthor };
  writeRecord(recordPath(scope), rewrites);
}

function recordPath({ session, project }: Scope): string {
  return session.projectPath(project.root, "rewrites.json");
}
