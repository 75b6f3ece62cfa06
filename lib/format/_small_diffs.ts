import { basename } from "@std/path";
import type { Scope } from "../model/project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { hash, nameFor } from "../system/hash.ts";
import { openOperation } from "../turn/authors.ts";
import { bytesIn, textBeforeTurn } from "../turn/earlier_content.ts";
import { toolsInTurn, writersAmong } from "../turn/journal.ts";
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
export const OTHERS_LINES = "would change lines that someone else wrote";

/**
 * Why `formatted` must not replace the file, lest a small edit become a large diff or restyle others'
 * work; or the failure that kept this from being known. The cheapest grounds for going ahead come first.
 */
export async function reasonToDecline(
  scope: Scope,
  file: EditedFile,
  job: FormatJob,
  formatted: string,
  patience: Patience,
): Promise<string | FormatFailure | undefined> {
  const { path, movedFrom = path, original } = file;
  if (changesAny(await mergedLines(scope, file), job.text, formatted)) return OTHERS_LINES;
  if (original === null && movedFrom === path) return undefined;
  const { clean, writtenWhole } = readNotes(scope, movedFrom);
  const wasSeenClean = async (text?: string | null) =>
    clean && text && clean.text === await hash(text);
  if (await wasSeenClean(original)) return undefined;

  let before = await textBeforeTurn(scope, movedFrom, original);
  if (changesAny(await savedLines(scope, file, before), job.text, formatted)) return OTHERS_LINES;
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

function changesAny(lines: string[], text: string, formatted: string): boolean {
  if (!lines.length) return false;
  const [present, kept] = [linesOf(text), linesOf(formatted)];
  return lines.some((line) => present.has(line) && !kept.has(line));
}

/** The lines in which the two sides differ. In a rebase, it is HEAD that brings others' work. */
async function mergedLines(scope: Scope, { path, movedFrom = path }: EditedFile) {
  const open = openOperation(scope.project);
  if (!open) return [];
  const [ours, theirs] = await Promise.all(
    ["HEAD", open].map((commit) => committedText(scope, movedFrom, commit)),
  );
  return [...linesOnlyIn(theirs, ours), ...linesOnlyIn(ours, theirs)];
}

/** The lines that an edit found in a file, and that no tool of the agent had put there this turn. */
async function savedLines(
  scope: Scope,
  { path, movedFrom = path, original }: EditedFile,
  before?: string | null,
) {
  if (!original || before === undefined || before === original) return [];
  if (readNotes(scope, movedFrom).seen === await hash(original)) return [];
  const arrived = linesOnlyIn(original, before);
  if (!arrived.length) return [];
  const naming = toolsInTurn(scope.session).filter(({ command }) =>
    command?.includes(basename(path))
  );
  return (await writersAmong(naming)).length ? [] : arrived;
}

function linesOnlyIn(text: string | null, other: string | null): string[] {
  const others = linesOf(other ?? "");
  return [...linesOf(text ?? "")].filter((line) => !others.has(line));
}

function linesOf(text: string): Set<string> {
  return new Set(text.replace(/^\uFEFF/, "").split(/\r?\n/));
}

async function committedText(scope: Scope, path: string, head = "HEAD"): Promise<string | null> {
  const bytes = scope.project.gitFolder && await bytesIn(scope, { head, files: [] }, path);
  return bytes ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : null;
}

/** What a session remembers of one file. Texts are held as hashes. */
export interface FileNotes {
  /** The text that was last dealt with, which the stop need not look at again. */
  settled?: string;
  /** The last text that was known to hold no new lines of anyone else's. */
  seen?: string;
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
