// The failures that a turn has been sent back for, and the work that it had done by then.
import type { CheckResult, ReportedFailure } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import { readRecord, writeRecord } from "../state/records.ts";

interface Reported {
  /** When the turn's first tool ran. */
  turn?: number;
  failures: ReportedFailure[];
  paths: string[];
}

const MAX_FAILURES = 500;

export function readReported(scope: TurnScope): Reported {
  const [stored, turn] = [readRecord<Reported>(recordOf(scope)), scope.turn.tools[0]?.at];
  return turn && stored?.turn === turn ? stored : { turn, failures: [], paths: [] };
}

export function noteReported(scope: TurnScope, results: CheckResult[]): void {
  const failed = results.filter(({ status, blame }) => status === "failed" && blame);
  if (!failed.length) return;
  const { turn, failures, paths } = readReported(scope);
  const latest = failed.flatMap(({ check: { kind }, blame }) => [
    { kind },
    ...blame!.failures.map(({ file, line, name, origin }) => ({ kind, file, line, name, origin })),
  ]);
  const own = scope.turn.changes.filter(({ by }) => by === "agent").map(({ path }) => path);
  writeRecord(recordOf(scope), {
    turn,
    failures: [...latest, ...failures].slice(0, MAX_FAILURES),
    paths: [...new Set([...paths, ...failed.some(({ blame }) => blame!.fresh) ? own : []])],
  });
}

function recordOf({ session, project }: TurnScope): string {
  return session.projectPath(project.root, "reported.json");
}
