import type { CheckResult, Weakening } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import { findWeakening } from "../weakening/find_weakening.ts";
import type { Found } from "./find/found.ts";
import { readReported } from "./reported.ts";

/** What a turn's text shows, and what running the tests that it changed does. */
export async function weakeningsOf(
  scope: TurnScope,
  { checks, root }: Found,
  results: CheckResult[],
): Promise<Weakening[]> {
  const { failures: reported, paths: changedByThen } = readReported(scope);
  const reading = await findWeakening(scope, checks, root, reported);
  if (!reading.doubts.length) return reading.weakenings;
  const { settleDoubts } = await import("./old_tests/settle_doubts.ts");
  return [
    ...await settleDoubts(reading, { checks, results, reported, changedByThen, root }, scope),
    ...reading.weakenings,
  ];
}
