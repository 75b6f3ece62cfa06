// What gate remembers of the calls themselves: when the last came, which events have arrived, and
// text that waits for a later reply.
import type { Decision, HookEvent } from "../model/events.ts";
import type { Session } from "../model/project.ts";
import {
  appendRecord,
  claim,
  decodeRecord,
  readRecords,
  recordLines,
  statePath,
} from "../state/records.ts";
import { remove, statOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import type { Adapter, HookCall } from "./common/adapter.ts";

export const CALLS_FOLDER = "called";

/** An agent's last call is the time of an empty file, which costs a hook one system call. */
export function noteCall(agentId: string): void {
  const file = statePath(CALLS_FOLDER, agentId);
  try {
    Deno.utimeSync(file, new Date(), new Date());
  } catch {
    claim(file);
  }
}

export function lastCalled(agentId: string): Date | undefined {
  return statOf(statePath(CALLS_FOLDER, agentId))?.mtime ?? undefined;
}

interface Arrival {
  key: string;
  route: string;
  pid: number;
}

/** This holds over sixty arrivals. The copies of one event come far closer together than that. */
const RECENT_BYTES = 4096;
const DETAIL_CHARS = 500;

/**
 * Whether another registration has already delivered this event. A `route` is one registration,
 * and delivers each event once: when it comes again with the same payload, the event is a new one.
 */
export function isRepeat(session: Session, event: HookEvent, stamp: unknown, route: string) {
  if (!event.sessionId) return false;
  const key = nameFor(JSON.stringify([stamp, event.subagentId, detailOf(event)]));
  const file = session.path("arrivals", `${event.kind}.jsonl`);
  const start = Math.max(0, (statOf(file)?.size ?? 0) - RECENT_BYTES);
  // Appends are ordered, so hooks that run in parallel agree on which of them came first.
  if (!appendRecord(file, { key, route, pid: Deno.pid })) return false;
  const arrivals = [...recordLines(file, start)].filter((line) => line.includes(key))
    .flatMap((line) => decodeRecord<Arrival>(line) ?? []).filter((arrival) => arrival.key === key);
  const own = arrivals.findLastIndex(({ pid }) => pid === Deno.pid);
  const routes = new Set<string>();
  for (const arrival of arrivals.slice(0, own + 1)) {
    if (routes.has(arrival.route)) routes.clear();
    routes.add(arrival.route);
  }
  return routes.size > 1;
}

/** Tool calls that start together can share a timestamp. */
function detailOf(event: HookEvent) {
  if (!("tool" in event)) return undefined;
  const { tool } = event;
  if (tool.kind === "edit") return tool.edits.map(({ path }) => path);
  if (tool.kind !== "shell") return tool.kind;
  return [tool.command.length, tool.command.slice(0, DETAIL_CHARS)];
}

/** Holds back text for the model on an event that would drop it, and adds it after the next tool. */
export function deferContext(agent: Adapter, call: HookCall, session: Session, decision: Decision) {
  if (!agent.dropsContextOn) return decision;
  const file = session.path("held-context.jsonl");
  if (agent.dropsContextOn.includes(call.name)) {
    if (decision.context) appendRecord(file, { text: decision.context });
    return { ...decision, context: undefined };
  }
  const held = call.kind === "after-tool" ? readRecords<{ text: string }>(file) : [];
  if (!held.length || !remove(file)) return decision;
  const texts = new Set([...held.map(({ text }) => text), decision.context]);
  return { ...decision, context: [...texts].filter(Boolean).join("\n") };
}
