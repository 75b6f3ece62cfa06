import type { CheckResult, GateContext } from "../types.ts";
import { digest } from "./digest.ts";

/** Whose failures a failed check has. */
export interface Blame {
  /** Failures that this turn brought. At least 1 whenever there is any doubt. */
  fresh: number;
  /** Failures that the turn's snapshot had in the same way. */
  old: number;
  /** The new failures, or else the old ones, in at most `limit` characters. */
  describe(limit: number): string;
}

export function blame(
  result: CheckResult,
  { project }: Omit<GateContext<"stop">, "options">,
): Promise<Blame> {
  return Promise.resolve({ fresh: 1, old: 0, describe: (n) => digest(result, n, project.root) });
}
