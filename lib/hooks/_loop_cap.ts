import { MAX_BLOCKS_PER_TURN } from "../model/limits.ts";
import type { Session } from "../model/project.ts";
import { readRecord, statePath, writeRecord } from "../state/records.ts";
import { remove, statOf } from "../system/files.ts";
import { counted } from "../text/wording.ts";

interface Loop {
  blocks: number;
  /** Blocks in a row in which the failures did not get fewer. */
  fruitless: number;
  failures: number;
  /** Stands for the content at the last block. */
  content?: string;
}

const fileOf = (session: Session) => session.path("loop.json");

/** Counts one more block, or else says why the stop must be let through. */
export function reasonToRelease(
  session: Session,
  stop: { failures: number; maxBlocks: number; content: string; firstInTurn?: boolean },
): string | undefined {
  const { failures, maxBlocks } = stop;
  const last = { blocks: 0, fruitless: 0, failures, ...readRecord<Partial<Loop>>(fileOf(session)) };
  const fruitless = failures < last.failures ? 0 : last.fruitless;
  if (fruitless >= maxBlocks || last.blocks >= MAX_BLOCKS_PER_TURN) {
    return `after ${counted(last.blocks, "block")}`;
  }
  const next: Loop = {
    blocks: last.blocks + 1,
    fruitless: fruitless + 1,
    failures,
    content: stop.content,
  };
  if (writeRecord(fileOf(session), next) || stop.firstInTurn) return undefined;
  return `because blocks cannot be counted while ${statePath()} is not writable`;
}

/** The turn's last block, if it had one. */
export function lastBlock(session: Session): Loop | undefined {
  return readRecord(fileOf(session));
}

/** Says whether the turn had been blocked. */
export function resetLoop(session: Session): boolean {
  return remove(fileOf(session));
}

/** When the agent last used a tool or was blocked. */
export function lastActivity(session: Session): number {
  const times = [session.path("journal.jsonl"), fileOf(session)].map((file) =>
    statOf(file)?.mtime?.getTime() ?? 0
  );
  return Math.max(...times) || Infinity;
}
