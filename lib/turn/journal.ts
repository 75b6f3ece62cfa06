import type { Session } from "../model/project.ts";
import type { ToolUse } from "../model/turn.ts";
import { appendRecord, readRecord, readRecords, statePath, writeRecord } from "../state/records.ts";
import { listFolder, modifiedSince, statOf } from "../system/files.ts";

const MAX_COMMAND_CHARS = 2000;
/** Stands for entries that cannot be read, any of which may have changed a file. */
const LOST: ToolUse = { at: 0, phase: "started", tool: "unknown", kind: "unknown", cwd: "/" };

export function recordToolUse(session: Session, use: Omit<ToolUse, "at">): boolean {
  const cut = (use.command?.length ?? 0) > MAX_COMMAND_CHARS || undefined;
  const command = use.command?.slice(0, MAX_COMMAND_CHARS);
  return appendRecord(session.path("journal.jsonl"), { ...use, at: Date.now(), command, cut });
}

export function toolsInSession(session: Session): ToolUse[] {
  return readRecords(session.path("journal.jsonl"));
}

/** The tool calls since the last stop that was allowed. */
export function toolsInTurn(session: Session): ToolUse[] {
  const offset = readRecord<{ offset: number }>(session.path("turn.json"))?.offset ?? 0;
  if (offset > journalLength(session)) return [LOST];
  return readRecords(session.path("journal.jsonl"), offset, LOST);
}

/** What other sessions have done since `time`. */
export function toolsOfOtherSessions(session: Session, time: number): ToolUse[] {
  return listFolder(statePath("sessions"))
    .map(({ name }) => statePath("sessions", name, "journal.jsonl"))
    .filter((file) => file !== session.path("journal.jsonl") && modifiedSince(file, time))
    .flatMap((file) => readRecords<ToolUse>(file)).filter(({ at }) => at >= time);
}

export function journalLength(session: Session): number {
  return statOf(session.path("journal.jsonl"))?.size ?? 0;
}

/** Ends the turn at `offset`, a {@linkcode journalLength} from before the tree was last read. */
export function closeTurn(session: Session, offset: number): void {
  writeRecord(session.path("turn.json"), { offset });
}
