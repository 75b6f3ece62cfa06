// What gate has seen of each check in a project, on any content. A part counts towards its whole.
import type { Check } from "../../model/checks.ts";
import type { Project } from "../../model/project.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { nameFor } from "../../system/hash.ts";
import { keyOf, wholeOf } from "../label.ts";

export interface History {
  /** The quickest and the latest run of the whole that came to its end, whoever started it. */
  ms?: number;
  lastMs?: number;
  /** Its latest run by gate changed no file that git sees. */
  isClean?: boolean;
  /** The files in which it last had failures of a turn's. */
  failing?: string[];
}

export function historyOf(project: Project, check: Check): History {
  return readRecord(historyPath(project, check)) ?? {};
}

export function addToHistory(project: Project, check: Check, news: History): void {
  writeRecord(historyPath(project, check), { ...historyOf(project, check), ...news });
}

/** Notes a run that came to its end after `ms`. */
export function noteFinished(project: Project, check: Check, ms: number): void {
  if (check.covers) return;
  addToHistory(project, check, {
    ms: Math.min(ms, historyOf(project, check).ms ?? ms),
    lastMs: ms,
  });
}

export function hasFinishedInTime(project: Project, check: Check): boolean {
  return (historyOf(project, check).ms ?? Infinity) < check.timeout * 1000;
}

function historyPath({ root }: Project, check: Check): string {
  return projectStatePath(root, "finished", `${nameFor(keyOf(wholeOf(check)))}.json`);
}
