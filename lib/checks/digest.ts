import type { CheckResult } from "../types.ts";

/** The part of a check's output that matters, in at most `limit` characters. */
export function digest({ output = "" }: CheckResult, limit: number, _root: string): string {
  return output.trim().slice(-limit);
}
