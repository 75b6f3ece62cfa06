import type { Decision } from "../model/events.ts";
import type { Session } from "../model/project.ts";
import { appendRecord, readRecords } from "../state/records.ts";
import { remove } from "../system/files.ts";
import type { Agent, Call } from "./_agent.ts";
import { keepingResult } from "./_dialect.ts";

/** Holds back text for the model on an event that would drop it, and adds it after the next tool. */
export function timeContext(agent: Agent, call: Call, session: Session, original: Decision) {
  if (!agent.dropsContextOn) return original;
  const decision = keepingResult(original, call);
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
