import { basename } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import { mainCheckout } from "../project/find_project.ts";
import { log } from "../state/log.ts";
import { selfCommand } from "../system/self.ts";
import { startDetached } from "../system/start_detached.ts";
import { messageOf } from "../system/user_error.ts";
import { isQuickToWrite } from "./_sqlite.ts";
import {
  databasePath,
  enqueue,
  flushQueue,
  queuedFiles,
  type SubagentEvent,
  writeEvents,
} from "./events.ts";

const MODELS = ["opus", "sonnet", "haiku"] as const;
const MAX_QUICK_EVENTS = 200;
const LOCK_PATIENCE_MS = 1000;
const WRITE_DEADLINE_MS = 5000;

/** Stores a finished subagent. What would hold the hook up is left to a process of its own. */
export async function recordSubagent(context: HookContext<"subagent-stop">): Promise<void> {
  // A compaction ends as a subagent does, but has no type.
  if (!context.event.subagentType) return;
  const database = databasePath(context.config.telemetry);
  try {
    const event = await eventOf(context);
    const signal = AbortSignal.timeout(WRITE_DEADLINE_MS);
    if (!enqueue(event)) await writeEvents(database, [event], signal);
    else if (!await flushIfQuick(database, signal)) {
      await startDetached([...selfCommand(), "stats", "--flush"], { cwd: "/" });
    }
  } catch (error) {
    log({ type: "error", message: `telemetry: cannot write ${database}: ${messageOf(error)}` });
  }
}

async function flushIfQuick(database: string, signal: AbortSignal): Promise<boolean> {
  if (!isQuickToWrite(database) || queuedFiles().length > MAX_QUICK_EVENTS) return false;
  await flushQueue(database, LOCK_PATIENCE_MS, signal).catch((error) => {
    if (!signal.aborted) throw error;
  });
  return !signal.aborted;
}

async function eventOf({ event, project }: HookContext<"subagent-stop">): Promise<SubagentEvent> {
  const usage = await event.readUsage?.().catch(() => undefined);
  const projectPath = mainCheckout(project);
  return {
    projectPath,
    projectName: basename(projectPath),
    model: MODELS.find((name) => usage?.model.toLowerCase().includes(name)) ?? "other",
    inputTokens: usage?.inputTokens ?? 0,
    outputTokens: usage?.outputTokens ?? 0,
    type: event.subagentType,
    sessionId: event.sessionId,
    // Without an id, an event that is written again after a kill would count twice.
    agentId: event.subagentId ?? `unnamed-${crypto.randomUUID()}`,
    time: Date.now(),
  };
}
