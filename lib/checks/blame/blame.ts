import type { CheckResult } from "../../model/checks.ts";
import type { StopContext } from "../../model/gates.ts";
import type { Turn } from "../../model/turn.ts";
import { type Failure, readFailures, type Reading } from "../failures/mod.ts";
import { digestOf } from "../report/digest.ts";
import { newFailures } from "./new_failures.ts";

/** Whose failures a failed check has. */
export interface Blame {
  /** Failures that this turn brought. At least 1 whenever there is any doubt. */
  fresh: number;
  /** Failures that the turn's snapshot had in the same way. */
  old: number;
  /** The new failures, or else the old ones, in at most `limit` characters. */
  describe(limit: number): string;
}

/** A stop's failed checks are judged together, so that they share one copy of the snapshot. */
const byTurn = new WeakMap<Turn, Promise<Map<CheckResult, Blame>>>();

/** Judges one of the failed, required checks in `context.turn.results`. */
export async function blame(result: CheckResult, context: StopContext): Promise<Blame> {
  const { turn } = context;
  const failed = turn.results.filter(({ status, check }) => status === "failed" && check.required);
  if (!byTurn.has(turn)) byTurn.set(turn, blameAll(failed, context));
  return (await byTurn.get(turn))!.get(result)!;
}

async function blameAll(results: CheckResult[], context: StopContext) {
  const { project: { root }, turn } = context;
  const changes = new Map(turn.changes.map(({ path, status }) => [path, status]));
  const cases = results.map((result) => (
    { result, reading: readFailures(result.output ?? "", root, result.check) }
  ));
  const mayBeOld = cases.filter(({ result, reading }) =>
    !result.cut && reading.complete &&
    reading.failures.some(({ file = "" }) => changes.get(file) !== "added")
  );
  const earlier = turn.baseline && mayBeOld.length
    ? await (await import("./earlier_failures.ts"))
      .failuresOnSnapshot(mayBeOld.map(({ result }) => result.check), turn.baseline, context)
    : undefined;

  return new Map(cases.map(({ result, reading }) => {
    const fresh = newFailures(reading.failures, earlier?.get(result.check) ?? []);
    const old = reading.failures.length - fresh.length;
    const elsewhere = ({ file = "" }: Failure) => Number(!changes.has(file));
    const shown: Reading = {
      ...reading,
      failures: (fresh.length ? fresh : reading.failures)
        .toSorted((a, b) => elsewhere(a) - elsewhere(b)),
    };
    const describe = (limit: number) => digestOf(result, shown, limit, root);
    return [result, { fresh: old ? fresh.length : fresh.length || 1, old, describe }];
  }));
}
