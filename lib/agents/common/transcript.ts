import { delay } from "@std/async/delay";
import type { SubagentUsage } from "../../model/events.ts";
import { MAX_TRANSCRIPT_BYTES } from "../../model/limits.ts";
import { readText } from "../../system/files.ts";
import { decoded, fieldsOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, ModelAnswer, PayloadFacts } from "./adapter.ts";
import { lastLines } from "./dialect.ts";

const MAX_LAG_MS = 3000;

/** A subagent's model and token totals, from its transcript. Without one, the payload's model. */
export async function readUsage(
  agent: Adapter,
  call: HookCall,
  { transcript = "", subagentId }: PayloadFacts,
): Promise<SubagentUsage> {
  await caughtUp(agent, call, transcript);
  const byId = new Map<unknown, ModelAnswer>();
  for (const line of readText(transcript, MAX_TRANSCRIPT_BYTES)?.split("\n") ?? []) {
    const answer = line.includes('"usage') &&
      agent.answerIn?.(fieldsOf(decoded(line)), subagentId);
    if (answer) byId.set(answer.id ?? line, answer);
  }
  const answers = [...byId.values()];
  return {
    model: textOf(answers.at(-1)?.model, call.raw.model) ?? "",
    inputTokens: totalTokens(answers.flatMap(({ input }) => input)),
    outputTokens: totalTokens(answers.map(({ output }) => output)),
  };
}

/** The model's last message, from the end of the transcript. */
export async function readLastMessage(agent: Adapter, call: HookCall, transcript: string) {
  await caughtUp(agent, call, transcript);
  for (const line of lastLines(transcript).reverse()) {
    const message = agent.messageIn?.(fieldsOf(decoded(line)));
    if (message !== undefined) return message;
  }
}

async function caughtUp({ lags }: Adapter, call: HookCall, transcript: string): Promise<void> {
  const deadline = Date.now() + MAX_LAG_MS;
  while (transcript && lags?.(transcript, call) && Date.now() < deadline) await delay(20);
}

/** The sum of those `counts` that can be numbers of tokens. */
export function totalTokens(counts: unknown[]): number {
  return (counts.filter(Number.isSafeInteger) as number[])
    .reduce((sum, count) => sum + Math.max(count, 0), 0);
}
