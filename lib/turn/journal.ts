import type { Session } from "../model/project.ts";
import type { ToolUse } from "../model/turn.ts";
import {
  appendRecord,
  claim,
  decodeRecord,
  readRecord,
  recordLines,
  statePath,
  writeRecord,
} from "../state/records.ts";
import { exists, listFolder, modifiedSince, statOf } from "../system/files.ts";
import { maskSecrets } from "../text/mask_secrets.ts";

const MAX_COMMAND_CHARS = 2000;
const MAX_ENTRIES = 1000;
/** Stands for entries that cannot be read, any of which may have changed a file. */
const LOST: ToolUse = { at: 0, phase: "started", tool: "unknown", kind: "unknown", cwd: "/" };

export function recordToolUse(session: Session, use: Omit<ToolUse, "at">): boolean {
  const command = use.command && asRecorded(use.command);
  const longest = Math.max(use.command?.length ?? 0, command?.length ?? 0);
  const cut = longest >= MAX_COMMAND_CHARS || undefined;
  if (leavesJob(use)) claim(session.path("started-job"));
  return appendRecord(session.path("journal.jsonl"), { ...use, at: Date.now(), command, cut });
}

/** Whether an entry of the journal, which is masked and may be cut, is of this command. */
export function isEntryOf(use: ToolUse, command: string): boolean {
  return use.command !== undefined && asRecorded(use.command) === asRecorded(command);
}

/** A secret that the cut would halve is masked while it is still whole. */
function asRecorded(command: string): string {
  const masked = maskSecrets(command.slice(0, 3 * MAX_COMMAND_CHARS));
  return masked.length > MAX_COMMAND_CHARS
    ? maskSecrets(masked.slice(0, MAX_COMMAND_CHARS))
    : masked;
}

/** Whether a call may leave a process running: by the agent's own flag, or by a lone `&`. */
export function leavesJob({ background, command = "" }: Omit<ToolUse, "at">): boolean {
  if (background || !command.includes("&")) return !!background;
  // Quoted text, as in `git commit -m "a & b"`, starts nothing unless a shell may read it.
  const mayRunText = /\b((ba|da|z)?sh|eval|su)\b|\s-\w?c\b|<<|\$\(|`|#/.test(command);
  const code = mayRunText ? command : command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, " ");
  return /(?<![&>|<])&(?![&>\w])/.test(code);
}

/** Such a job can write at any later time in the session. */
export function hasStartedJob(session: Session): boolean {
  return exists(session.path("started-job"));
}

/** The calls that can have changed a file. */
export async function writersAmong<Use extends ToolUse>(tools: Use[]): Promise<Use[]> {
  const suspects = tools.filter(({ kind }) => kind !== "read");
  const isReadable = ({ kind, cut }: Use) => kind === "shell" && !cut;
  const commands = new Set(suspects.filter(isReadable).map(({ command = "" }) => command));
  if (!commands.size) return suspects;
  const { onlyReads } = await import("../shell/simple_commands.ts");
  const readers = new Set([...commands].filter((command) => onlyReads(command)));
  return suspects.filter((use) => !isReadable(use) || !readers.has(use.command ?? ""));
}

export async function mayHaveWritten(tools: ToolUse[]): Promise<boolean> {
  return tools.some(({ kind }) => kind === "edit") || (await writersAmong(tools)).length > 0;
}

export function toolsInSession(session: Session): ToolUse[] {
  return readJournal(session.path("journal.jsonl"));
}

/** The tool calls since the last stop that was allowed. */
export function toolsInTurn(session: Session): ToolUse[] {
  const offset = readRecord<{ offset: number }>(session.path("turn.json"))?.offset ?? 0;
  return offset > journalLength(session)
    ? [LOST]
    : readJournal(session.path("journal.jsonl"), offset);
}

/** What other sessions have done since `time`. */
export function toolsOfOtherSessions(session: Session, time: number): ToolUse[] {
  return listFolder(statePath("sessions"))
    .map(({ name }) => statePath("sessions", name, "journal.jsonl"))
    .filter((file) => file !== session.path("journal.jsonl") && modifiedSince(file, time))
    .flatMap((file) => readJournal(file)).filter(({ at }) => at >= time);
}

/**
 * Of a very long journal, the latest entries. What came before them is one call that may have
 * written anything, and the last edit of each file.
 */
function readJournal(file: string, offset = 0): ToolUse[] {
  const decode = (line: string) => decodeRecord<ToolUse>(line) ?? LOST;
  const edits = new Map<string, ToolUse>();
  const lines: string[] = [];
  let first: ToolUse | undefined;
  for (const line of recordLines(file, offset)) {
    if (lines.push(line) < 2 * MAX_ENTRIES) continue;
    first ??= decode(lines[0]);
    const earlier = lines.splice(0, MAX_ENTRIES).filter((one) => one.includes('"files":'));
    for (const edit of earlier.map(decode)) edits.set(`${edit.files}`, edit);
  }
  const latest = lines.map(decode);
  if (!first) return latest;
  const end: ToolUse = { ...LOST, at: latest[0].at, phase: "finished" };
  return [{ ...LOST, at: first.at }, ...edits.values(), end, ...latest];
}

export function journalLength(session: Session): number {
  return statOf(session.path("journal.jsonl"))?.size ?? 0;
}

/** Ends the turn at `offset`, a {@linkcode journalLength} from before the tree was last read. */
export function closeTurn(session: Session, offset: number): void {
  writeRecord(session.path("turn.json"), { offset });
}
