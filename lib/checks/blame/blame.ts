import type { CheckResult, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { readFailures } from "../report/read_failures.ts";
import { newFailures } from "./new_failures.ts";

/** Gives each failed, required check its blame. They share one copy of the snapshot. */
export async function withBlame(
  results: CheckResult[],
  context: TurnScope,
): Promise<CheckResult[]> {
  const { project: { root }, turn } = context;
  const changes = new Map(turn.changes.map(({ path, status }) => [path, status]));
  const cases = results.filter(({ status, check }) => status === "failed" && check.required).map((
    result,
  ) => (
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

  const blames = new Map(cases.map(({ result, reading }) => {
    const fresh = newFailures(reading.failures, earlier?.get(result.check) ?? []);
    const old = reading.failures.length - fresh.length;
    const elsewhere = ({ file = "" }: Failure) => Number(!changes.has(file));
    const failures = (fresh.length ? fresh : reading.failures)
      .toSorted((a, b) => elsewhere(a) - elsewhere(b));
    const { explained } = reading;
    return [result, { fresh: old ? fresh.length : fresh.length || 1, old, failures, explained }];
  }));
  return results.map((result) => ({ ...result, blame: blames.get(result) }));
}
