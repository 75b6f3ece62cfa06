import type { SubagentUsage } from "../types.ts";

/** A subagent's model and token totals, from its transcript. */
export function readClaudeUsage(_transcript: string): Promise<SubagentUsage | undefined> {
  return Promise.resolve(undefined);
}
