import { orUndefined, readText } from "../system/files.ts";
import type { SubagentUsage } from "../types.ts";

const MAX_TRANSCRIPT_BYTES = 256 * 2 ** 20;
/** The model of a message that the client wrote itself, such as an API error. */
const NO_MODEL = "<synthetic>";

/** A subagent's model and token totals, from its transcript. Cache tokens count as input. */
export function readClaudeUsage(transcript: string): Promise<SubagentUsage | undefined> {
  // Each content block of a message has a line, and the last of them has the final usage.
  const messages = new Map<unknown, SubagentUsage>();
  for (const line of readText(transcript, MAX_TRANSCRIPT_BYTES)?.split("\n") ?? []) {
    const entry = line.includes('"usage"') ? orUndefined(() => JSON.parse(line)) : undefined;
    const { id = line, model = "", usage } = entry?.message ?? {};
    if (entry?.type !== "assistant" || !usage || model === NO_MODEL) continue;
    messages.set(id, {
      model: String(model),
      inputTokens: count(usage.input_tokens) + count(usage.cache_creation_input_tokens) +
        count(usage.cache_read_input_tokens),
      outputTokens: count(usage.output_tokens),
    });
  }
  return Promise.resolve(messages.size ? [...messages.values()].reduce(add) : undefined);
}

function count(tokens: number): number {
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : 0;
}

function add(earlier: SubagentUsage, later: SubagentUsage): SubagentUsage {
  return {
    model: later.model,
    inputTokens: earlier.inputTokens + later.inputTokens,
    outputTokens: earlier.outputTokens + later.outputTokens,
  };
}
