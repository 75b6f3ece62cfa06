// The limits that several parts share. docs/safety.md gives the main ones.
import type { EventKind } from "./events.ts";

const MB = 2 ** 20;

export const MAX_PAYLOAD_BYTES = 32 * MB;
export const MAX_CONFIG_BYTES = 1 * MB;
export const MAX_TRANSCRIPT_BYTES = 256 * MB;
/** Larger files are not formatted, copied into a snapshot or read by a gate. */
export const MAX_FILE_BYTES = 4 * MB;
/** What one look at the working tree may hash. Further files count by size and time. */
export const MAX_HASHED = { files: 2000, bytes: 64 * MB };
/** All copies of uncommitted files together. */
export const MAX_COPIED_BYTES = 1024 * MB;
/** What is saved before one command. A command that would destroy more is denied. */
export const MAX_SAVED = { files: 5000, bytes: 256 * MB };
export const MAX_MESSAGE_CHARS = 4000;
/** Copilot gives up silently after eight. */
export const MAX_BLOCKS_PER_TURN = 7;

/** The timeouts that gate registers with an agent, in seconds. */
export function hookTimeout(kind: EventKind): number {
  return ["stop", "subagent-stop", "wake"].includes(kind) ? 900 : 60;
}

/** Gate answers this much sooner: an agent treats a hook that timed out as having no objection. */
export const DEADLINE_MARGIN_SECONDS = 10;
