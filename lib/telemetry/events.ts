import { dirname, join, resolve } from "@std/path";
import { userConfigPath } from "../config/load.ts";
import type { Config } from "../model/config.ts";
import { readRecord, recordsIn, statePath, writeRecord } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { homeFolder, realPath, remove } from "../system/files.ts";
import { sqlText, writeDatabase } from "./_sqlite.ts";

/** One row of the `events` table. */
export interface SubagentEvent {
  projectPath: string;
  projectName: string;
  model: "opus" | "sonnet" | "haiku" | "other";
  inputTokens: number;
  outputTokens: number;
  type: string;
  sessionId?: string;
  agentId: string;
  /** In milliseconds since 1970. */
  time: number;
}

const SCHEMA = `CREATE TABLE IF NOT EXISTS events (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  project_path  TEXT    NOT NULL,
  project_name  TEXT    NOT NULL,
  model         TEXT    NOT NULL,
  input_tokens  INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  subagent_type TEXT,
  session_id    TEXT,
  agent_id      TEXT,
  agent_type    TEXT,
  ts            INTEGER NOT NULL
);`;

// The schema has no index, so the rows that are already there are found in one pass for all events.
// Totals only grow, which makes it harmless to write an event twice or out of order.
// Where the first row counts seconds, so do the programs that read this file.
const merge = (agentIds: string[]) => `
CREATE TEMP TABLE found AS
SELECT id, session_id, agent_id FROM events WHERE agent_id IN (${agentIds.map(sqlText)});
CREATE INDEX found_by_agent ON found (agent_id);

UPDATE incoming SET time = time / 1000
WHERE (SELECT ts FROM events ORDER BY id LIMIT 1) BETWEEN 1e9 AND 1e11;

UPDATE incoming SET existing = (
  SELECT max(id) FROM found WHERE agent_id = agent AND session_id IS session
);

UPDATE events SET (model, input_tokens, output_tokens, ts) = (
  SELECT model, input, output, time FROM incoming WHERE existing = events.id
) WHERE id IN (
  SELECT existing FROM incoming CROSS JOIN events ON id = existing
  WHERE input + output > input_tokens + output_tokens
);

INSERT INTO events (
  project_path, project_name, model, input_tokens, output_tokens,
  subagent_type, session_id, agent_id, agent_type, ts
)
SELECT path, name, model, input, output, type, session, agent, type, time
FROM incoming WHERE existing IS NULL ORDER BY time;`;

const queuePath = (...parts: string[]) => statePath("telemetry-queue", ...parts);

export function databasePath({ path }: Config["telemetry"]): string {
  if (!path) return statePath("telemetry.db");
  const expanded = /^~(\/|$)/.test(path) ? join(homeFolder(), path.slice(1)) : path;
  return realPath(resolve(dirname(userConfigPath()), expanded));
}

/** Adds a row for each new subagent and updates that of a resumed one, in one transaction. */
export function writeEvents(database: string, events: SubagentEvent[], signal: AbortSignal) {
  const tokens = (event: SubagentEvent) => event.inputTokens + event.outputTokens;
  const fullest = new Map(
    events.toSorted((a, b) => tokens(a) - tokens(b))
      .map((event) => [JSON.stringify([event.sessionId, event.agentId]), event]),
  );
  const script = [
    "PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE;",
    SCHEMA,
    `CREATE TEMP TABLE incoming (
      path, name, model, input, output, type, session TEXT, agent TEXT, time, existing INTEGER
    );`,
    "CREATE INDEX incoming_by_row ON incoming (existing);",
    ...[...fullest.values()].map(insertIncoming),
    merge(events.map(({ agentId }) => agentId)),
    "COMMIT;",
  ];
  return writeDatabase(database, script.join("\n"), signal);
}

function insertIncoming(event: SubagentEvent): string {
  const values = [
    ...[event.projectPath, event.projectName, event.model].map(sqlText),
    ...[event.inputTokens, event.outputTokens].map(Number),
    ...[event.type, event.sessionId, event.agentId].map(sqlText),
    Number(event.time),
  ];
  return `INSERT INTO incoming VALUES (${values.join(", ")}, NULL);`;
}

/** Each event is a file of its own until it is in the database, so a kill loses none. */
export function enqueue(event: SubagentEvent): boolean {
  return writeRecord(queuePath(`${event.time}-${crypto.randomUUID()}.json`), event);
}

/** The files of the events that wait, oldest first. */
export function queuedFiles(): string[] {
  return recordsIn(queuePath());
}

/**
 * Moves the queue into the database, or throws the reason why it cannot. Whoever has held the lock
 * looks at the queue again, so a caller that runs out of `patienceMs` can leave its event to them.
 */
export async function flushQueue(database: string, patienceMs: number, signal: AbortSignal) {
  while (queuedFiles().length) {
    const patience = AbortSignal.timeout(patienceMs);
    const progressed = await withLock(statePath("telemetry.lock"), patience, async () => {
      const files = queuedFiles();
      const events = files.flatMap((file) => readRecord<SubagentEvent>(file) ?? []);
      if (events.length) await writeEvents(database, events, signal);
      return files.filter(remove).length === files.length;
    }).catch((error) => {
      if (error !== patience.reason) throw error;
    });
    if (!progressed) return;
  }
}
