import type { CheckStatus } from "../model/checks.ts";
import { listFolder } from "../system/files.ts";
import { maskSecrets } from "../text/mask_secrets.ts";
import { appendRecord, decodeRecord, recordLines, statePath } from "./records.ts";

export type StopOutcome =
  | "passed"
  /** Passed after a block in the same turn. */
  | "fixed"
  /** Passed what its changes reach. A follow-up runs the rest. */
  | "partial"
  | "blocked"
  /** Let through at the cap, with failures standing. */
  | "released"
  /** Let through with failures standing, because the agent said that it is not done. */
  | "paused"
  /** Let through without a pass, as for old failures or a check that cannot run. */
  | "unverified"
  | "bypassed"
  | "deferred"
  | "unchanged";

/** What agents of the plan runner took. `cost` is in US dollars, where the client reports it. */
export interface Usage {
  ms: number;
  inputTokens: number;
  outputTokens: number;
  cost?: number;
}

export function totalUsage(parts: Partial<Usage>[]): Usage {
  const sum = (key: keyof Usage) => parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  const cost = parts.some((part) => part.cost !== undefined) ? sum("cost") : undefined;
  return {
    ms: sum("ms"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cost,
  };
}

export type LogDetails =
  | { type: "stop"; outcome: StopOutcome }
  /** `reused`: a known pass stood in for a run that had taken `ms`. */
  | { type: "check"; check: string; status: CheckStatus; ms: number; reused: boolean }
  /** Without `agents`, it is only more time or usage for the phase. */
  | { type: "sdd"; phase: string; agents?: number } & Partial<Usage>
  | { type: "denied"; gate: string }
  | { type: "format" | "gate" | "bypass" | "error" };

export type LogEntry = LogDetails & { message: string; project?: string; session?: string };
export type LoggedEntry = LogEntry & { time: string };

const MAX_MESSAGE_CHARS = 2000;

export function log(entry: LogEntry): void {
  const time = new Date().toISOString();
  const message = maskSecrets(entry.message).slice(0, MAX_MESSAGE_CHARS);
  appendRecord(statePath("log", `${time.slice(0, 10)}.jsonl`), { time, ...entry, message });
}

/** The log, newest entry first. Each day is a file, read only when the caller gets that far. */
export function* readLog(): Generator<LoggedEntry> {
  for (const { name } of listFolder(statePath("log")).reverse()) {
    for (const line of [...recordLines(statePath("log", name))].reverse()) {
      const entry = decodeRecord<LoggedEntry>(line);
      if (entry) yield entry;
    }
  }
}
