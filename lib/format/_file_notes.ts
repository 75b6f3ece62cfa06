import type { Scope } from "../model/project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { nameFor } from "../system/hash.ts";

/** What a session remembers of one file. Texts are held as hashes. */
export interface FileNotes {
  /** The text that was last dealt with, which the stop need not look at again. */
  settled?: string;
  /** The last text that was seen to be formatted, and when. */
  clean?: { text: string; at: number };
  /** How many runs in a row ran out of time. */
  timeouts?: number;
  /** It was written in one piece, not changed from an earlier text. */
  writtenWhole?: boolean;
}

export function readNotes(scope: Scope, path: string): FileNotes {
  return readRecord(notesPath(scope, path)) ?? {};
}

export function addNotes(scope: Scope, path: string, notes: FileNotes): void {
  writeRecord(notesPath(scope, path), { ...readNotes(scope, path), ...notes });
}

function notesPath({ session, project }: Scope, path: string): string {
  return session.projectPath(project.root, "formatted", nameFor(path));
}
