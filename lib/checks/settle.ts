// Runs a turn's checks until it is known whose each failure is, and what each has covered.
import type { Check, CheckResult } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import { Folder } from "../system/folder.ts";
import { labelOf, wholeOf } from "./label.ts";
import { addToHistory, historyOf } from "./run/history.ts";
import { contentOf } from "./run/results.ts";
import { runChecks, type RunChecksOptions, UNWANTED } from "./run/run_checks.ts";

/** How long a failure waits for slower checks, so that the agent hears of theirs too. */
const GRACE_MS = 3000;
const MAX_REMAINDERS = 2;
const MAX_FAILING_FILES = 50;

export interface Settling extends TurnScope, RunChecksOptions {
  /** Once a failure is the turn's, the checks that are still running are ended. */
  endsEarly?: boolean;
}

/** The results with their blame, and after each whose failures are old, that of what those hid. */
export async function settle(
  checks: Check[],
  scope: Settling,
  root: Folder,
): Promise<CheckResult[]> {
  const { project, turn: { tree } } = scope;
  const early = new AbortController();
  const signal = AbortSignal.any([scope.signal, early.signal]);
  const running = new Set<Promise<unknown>>();
  const arrived: CheckResult[] = [];
  const settled: CheckResult[] = [];
  let noticeFailure = () => {};

  function start(list: Check[], content = tree && contentOf(project, tree, scope.signal)): void {
    function onResult(result: CheckResult): void {
      arrived.push(result);
      scope.onResult?.(result);
      if (isFailure(result)) noticeFailure();
    }
    const work = runChecks(list, { ...scope, signal, content, onResult }).finally(() =>
      running.delete(work)
    );
    running.add(work);
  }

  async function untilWorthJudging(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise((resolve, reject) => {
      noticeFailure = () => timer ??= scope.endsEarly ? setTimeout(resolve, GRACE_MS) : undefined;
      if (arrived.some(isFailure) || arrived.some(({ check }) => check.next)) noticeFailure();
      Promise.all(running).then(resolve, reject);
    });
    noticeFailure = () => {};
    clearTimeout(timer);
  }

  start(checks, scope.content);
  while (running.size || arrived.length) {
    await untilWorthJudging();
    for (const { result, then, isReplaced } of await judged(arrived.splice(0), scope, root)) {
      const rounds = settled.filter(({ check }) => labelOf(check) === labelOf(result.check)).length;
      if (!isReplaced) settled.push(result);
      if (then && (isReplaced || rounds < MAX_REMAINDERS)) start([then]);
      if (scope.endsEarly && result.blame?.fresh) early.abort(UNWANTED);
    }
  }
  for (const result of settled) noteFailing(result, scope);
  const place = ({ check }: CheckResult) =>
    checks.findIndex((one) => labelOf(one) === labelOf(check));
  return settled.sort((a, b) => place(a) - place(b));
}

function isFailure({ status, check }: CheckResult): boolean {
  return check.required && (status === "failed" || status === "could not run");
}

interface Judgement {
  result: CheckResult;
  then?: Check;
  /** `then` says all that this result does. */
  isReplaced?: boolean;
}

async function judged(
  results: CheckResult[],
  scope: TurnScope,
  root: Folder,
): Promise<Judgement[]> {
  if (results.every(({ status, check }) => status === "passed" && !check.next)) {
    return results.map((result) => ({ result }));
  }
  const { isSoundPart, remainderOf, withBlame } = await import("./blame/blame.ts");
  const { sound = [], unsound = [] } = Object.groupBy(
    results,
    (one) => isSoundPart(one, root) ? "sound" : "unsound",
  );
  return [
    ...unsound.map((result) => ({ result, then: wholeOf(result.check), isReplaced: true })),
    ...(await withBlame(sound, scope)).map((result) =>
      result.check.next && !result.blame?.fresh && !result.isEnded
        ? { result, then: result.check.next, isReplaced: true }
        : { result, then: remainderOf(result, root) }
    ),
  ];
}

function noteFailing({ check, status, blame }: CheckResult, { project }: TurnScope): void {
  const files = blame?.fresh ? blame.failures.flatMap(({ file }) => file ?? []) : [];
  const isOver = (status === "passed" || blame) && historyOf(project, check).failing?.length;
  if (files.length || isOver) {
    addToHistory(project, check, { failing: [...new Set(files)].slice(0, MAX_FAILING_FILES) });
  }
}
