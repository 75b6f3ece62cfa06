// A subagent's model and token totals, from where its agent records them. Cache tokens count as input.
import { delay } from "@std/async/delay";
import { dirname } from "@std/path";
import type { SubagentUsage } from "../model/events.ts";
import { exists, orUndefined, readText } from "../system/files.ts";
import { type Fields, fieldsOf, textOf } from "../text/fields.ts";

const MAX_TRANSCRIPT_BYTES = 256 * 2 ** 20;
const MAX_LAG_MS = 3000;
/** The model of a message that Claude Code wrote itself, such as an API error. */
const NO_MODEL = "<synthetic>";

/** One answer of the model. Of the lines that share an id, the last has the final usage. */
interface Answer {
  id: unknown;
  model: unknown;
  input: unknown[];
  output: unknown;
}

export function readClaudeUsage(transcript: string) {
  return sumOver(transcript, ({ type, message }) => {
    const { id, model, usage } = fieldsOf(message);
    if (type !== "assistant" || !usage || model === NO_MODEL) return undefined;
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } =
      fieldsOf(usage);
    const input = [input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
    return { id, model, input, output: output_tokens };
  });
}

/** A forked subagent's transcript starts with its parent's. */
export function readCodexUsage(transcript: string, subagentId: string) {
  return sumOver(transcript, ({ type, payload }) => {
    const { thread_id, response_id, model, usage } = fieldsOf(payload);
    if (type !== "token_usage_record" || thread_id !== subagentId) return undefined;
    const { input_tokens, output_tokens } = fieldsOf(usage);
    return { id: response_id, model, input: [input_tokens], output: output_tokens };
  });
}

/** The session and its subagents share a transcript, which lags until it has the hook's `stamp`. */
export async function readCopilotUsage(transcript: string, subagentId: string, stamp: unknown) {
  // Early in a session, the transcript's folder may be there before the file is.
  const lags = () =>
    exists(transcript)
      ? readText(transcript, MAX_TRANSCRIPT_BYTES)?.includes(String(stamp)) === false
      : !!transcript && exists(dirname(transcript));
  for (const end = Date.now() + MAX_LAG_MS; lags() && Date.now() < end;) await delay(20);
  return sumOver(transcript, ({ type, id, agentId, data }) => {
    if (type !== "session.usage_record" || agentId !== subagentId) return undefined;
    const { model, inputTokens, outputTokens } = fieldsOf(fieldsOf(data).usage);
    return { id, model, input: [inputTokens], output: outputTokens };
  });
}

function sumOver(
  transcript: string,
  answerIn: (entry: Fields) => Answer | undefined,
): Promise<SubagentUsage | undefined> {
  const byId = new Map<unknown, Answer>();
  for (const line of readText(transcript, MAX_TRANSCRIPT_BYTES)?.split("\n") ?? []) {
    const answer = line.includes('"usage"') &&
      answerIn(fieldsOf(orUndefined(() => JSON.parse(line))));
    if (answer) byId.set(answer.id ?? line, answer);
  }
  const answers = [...byId.values()];
  const usage = {
    model: textOf(answers.at(-1)?.model) ?? "",
    inputTokens: total(answers.flatMap(({ input }) => input)),
    outputTokens: total(answers.map(({ output }) => output)),
  };
  return Promise.resolve(answers.length ? usage : undefined);
}

function total(counts: unknown[]): number {
  return (counts.filter(Number.isSafeInteger) as number[])
    .reduce((sum, count) => sum + Math.max(count, 0), 0);
}
