import type { Scope } from "../model/project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { hash, nameFor } from "../system/hash.ts";
import { toolsInTurn } from "../turn/journal.ts";
import { bytesIn, textBeforeTurn } from "../turn/snapshot.ts";
import type { FormatJob } from "./_format_job.ts";
import { type FormatFailure, type Patience, runFormatter } from "./_run_formatter.ts";

export interface EditedFile {
  /** Relative to the root, as is `movedFrom`. */
  path: string;
  movedFrom?: string;
  /** The text before this edit, where the agent reports it: null for a new file. */
  original?: string | null;
}

const MAX_SPREAD_LINES = 50;

/**
 * Why `formatted` must not replace the file, lest a small edit become a large diff; or the failure
 * that kept this from being known. The cheapest grounds for going ahead are tried first.
 */
export async function reasonToDecline(
  scope: Scope,
  { path, movedFrom = path, original }: EditedFile,
  job: FormatJob,
  formatted: string,
  patience: Patience,
): Promise<string | FormatFailure | undefined> {
  if (original === null && movedFrom === path) return undefined;
  const { clean, writtenWhole } = readNotes(scope, movedFrom);
  const wasSeenClean = async (text?: string | null) =>
    clean && text && clean.text === await hash(text);
  if (await wasSeenClean(original)) return undefined;

  let before = await textBeforeTurn(scope, movedFrom, original);
  if (before === null) {
    // It may only look new: the shell can have checked it out, or moved an old one here.
    before = await committedText(scope, movedFrom) ?? (!writtenWhole && original || null);
  }
  if (before === null || before === undefined && !scope.project.gitFolder) return undefined;
  const cleanInThisTurn = clean && clean.at >= (toolsInTurn(scope.session)[0]?.at ?? Infinity);
  if (cleanInThisTurn && !original || await wasSeenClean(before)) return undefined;

  const welcome = job.optedIn ||
    scope.project.gitFolder && await committedText(scope, movedFrom) === null;
  if (welcome) {
    const { countSpread } = await import("./_count_spread.ts");
    if (countSpread(before ?? job.text, job.text, formatted) <= MAX_SPREAD_LINES) {
      return undefined;
    }
  }
  if (before !== undefined && before !== job.text) {
    const reformatted = before.trim() ? await runFormatter(job, before, patience) : before;
    if (reformatted === before) return undefined;
    if (typeof reformatted !== "string" && reformatted.status === "timed out") return reformatted;
  }
  return welcome
    ? `would change over ${MAX_SPREAD_LINES} lines that were not edited`
    : "is not set up in this project, and the file has a style of its own";
}

async function committedText(scope: Scope, path: string): Promise<string | null> {
  const bytes = scope.project.gitFolder && await bytesIn(scope, { head: "HEAD", files: [] }, path);
  return bytes ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : null;
}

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
