import { keyOf, labelOf } from "../../checks/label.ts";
import { digest } from "../../checks/report/digest.ts";
import { runCheck } from "../../checks/run/run_check.ts";
import { verify } from "../../checks/verify.ts";
import type { Check, CheckResult, Verification } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import type { Session } from "../../model/project.ts";
import type { ToolUse, TurnChange } from "../../model/turn.ts";
import { openSession } from "../../state/session.ts";
import { listed } from "../../text/wording.ts";
import { readTreeWithCopies } from "../../turn/earlier_content.ts";
import { changesBetween } from "../../turn/tree.ts";
import { accountForChecks } from "../accounts.ts";
import type { OwnWork } from "../own_work/inventory.ts";
import { protecting } from "../own_work/protect.ts";
import type { Task } from "../planning/parse_plan.ts";
import { endsRed } from "../planning/task_intent.ts";
import {
  type ChecksVerdict,
  readPhaseProgress,
  type RedTests,
  type TaskProgress,
} from "../progress.ts";
import { elapsed } from "../reports/wording.ts";
import type { PlanRun } from "../run.ts";
import { dueTest, redIn, redTestsOf } from "./red_tests.ts";
import { judgeShortcuts } from "./shortcuts.ts";

const MAX_OUTPUT_CHARS = 3000;
const VERIFY_TIMEOUT_SECONDS = 180;
/** These list all their findings, so old ones hide no new one, and need not hold up a run. */
const LISTING_KINDS: Check["kind"][] = ["lint", "format", "typecheck"];

/** Something for a fixer. The person may accept one that has a `key`. */
interface Blocker {
  text: string;
  key?: string;
  /** It may not be the task's fault. */
  doubtful?: boolean;
}

/** Runs the project's checks on the task's commit and, if they allow it, the task's own commands. */
export async function checkCommit(
  run: PlanRun,
  task: Task,
  state: TaskProgress,
  own: OwnWork,
): Promise<ChecksVerdict> {
  const { project, signal, progress, person } = run;
  const startedAt = Date.now();
  const end = person.begin("Checks");
  const earlier = readPhaseProgress(run).red ?? [];
  const scope = await scopeOf(run, state, own, earlier);
  const written = await redTestsOf(run, task, scope);

  const { result: verdict } = await protecting(run, task, { own }, async () => {
    const verification = await verify(scope);
    const { results, weakenings } = verification;
    const { blockers, advisories, ...open } = judgeResults(run, task, results, earlier, written);
    blockers.push(...judgeShortcuts(run, task, state, weakenings, scope.turn));
    advisories.push(...gapsIn(verification));
    const left = Object.keys(state.leftovers);
    if (left.length) advisories.push(`Changed during the task, but not committed: ${listed(left)}`);

    const passes = results.filter(({ status }) => status === "passed");
    const evidence = [...passes.map(describe), ...advisories];
    const outcomes = results.map(({ check, status }) => `${labelOf(check)} ${status}`);
    for (const command of blockers.length ? [] : task.commands) {
      if (!run.mayVerify) {
        evidence.push(`Not run by gate: \`${command}\``);
        continue;
      }
      const result = await runCheck(verifying(command), { root: run.folder, signal });
      evidence.push(
        `${describe(result)}\n${digest(result, MAX_OUTPUT_CHARS, project.root)}`.trim(),
      );
      if (result.status !== "passed") advisories.push(describe(result));
      outcomes.push(`verification ${result.status}`);
    }
    end(
      [...outcomes.length ? outcomes : ["none to run"], elapsed(Date.now() - startedAt)].join(", "),
    );

    const keysIfAll = (has: (blocker: Blocker) => unknown) =>
      blockers.length && blockers.every(has) ? blockers.map(({ key }) => key!) : undefined;
    return {
      passed: !blockers.length,
      blockers: blockers.map(({ text }) => text),
      advisories,
      evidence,
      ...open,
      doubtful: keysIfAll(({ doubtful }) => doubtful),
      acceptable: keysIfAll(({ key }) => key),
    };
  });
  progress.ms += Date.now() - startedAt;
  accountForChecks(run, task, Date.now() - startedAt);
  signal.throwIfAborted();
  return verdict;
}

/** What the checks remember of a task, such as the failures that its fixers were given. */
export function taskSession({ folder }: PlanRun, { base, startedAt }: TaskProgress): Session {
  return openSession(`sdd ${folder} ${base} ${startedAt}`, folder);
}

/** The task as one turn of an agent, however many worked on it. */
async function scopeOf(
  run: PlanRun,
  state: TaskProgress,
  own: OwnWork,
  red: RedTests[],
): Promise<TurnScope> {
  const { project, config, signal } = run;
  const baseline = { head: state.base, files: own.files };
  const tree = (await readTreeWithCopies(run, signal))!;
  const made = await changesBetween(project.root, baseline, tree);
  // An earlier task's failing tests count as changed, so that their checks run.
  const waiting = red.filter(({ path }) => !made.some((change) => change.path === path));
  const changes = [
    ...made.map((change): TurnChange => ({ ...change, by: "agent" })),
    ...waiting.map(({ path }): TurnChange => ({ path, status: "modified", by: "other" })),
  ];
  const at = state.startedAt ??= Date.now();
  const tools: ToolUse[] = [{
    at,
    phase: "started",
    tool: "sdd",
    kind: "unknown",
    cwd: run.folder,
  }];
  const turn = { baseline, tree, changes, tools, pinnedChecks: state.checks };
  return { project, config, signal, turn, session: taskSession(run, state) };
}

function judgeResults(
  run: PlanRun,
  task: Task,
  results: CheckResult[],
  earlier: RedTests[],
  written: RedTests[],
) {
  const { project: { root }, config, progress } = run;
  const isDue = dueTest(run, task);
  const blockers: Blocker[] = [];
  const advisories: string[] = [];
  const red = new Map<string, RedTests>();
  const accepted = [...progress.accepted, ...readPhaseProgress(run).accepted ?? []];
  const excused: ChecksVerdict["excused"] = Object.fromEntries(
    results.filter(({ status }) => status === "passed").map(({ check }) => [keyOf(check), null]),
  );
  const required = results.filter(({ check }) => check.required);
  for (const result of results.filter(({ status }) => !["passed", "skipped"].includes(status))) {
    const { check, blame } = result;
    const { failing, onlyRed } = redIn(result, [...written, ...earlier], root);
    for (const tests of failing) {
      const unread = blame!.failures.length ? [] : [keyOf(check)];
      const known = [...red.get(tests.path)?.unread ?? [], ...unread];
      red.set(tests.path, { ...tests, unread: known.length ? known : undefined });
    }
    const names = (some: RedTests[]) => listed([...new Set(some.map(({ path }) => path))]);
    const overdue = failing.filter(isDue);
    const output = digest(result, MAX_OUTPUT_CHARS, root);
    const outcome = describe(result) + (blame?.fresh === 0 ? ", as it did before the task" : "");
    const excusable = !blame?.fresh && config.stop.oldFailures !== "block";
    if (!check.required) advisories.push(`${outcome} (advisory)`);
    else if (overdue.length) {
      blockers.push({
        text: `${describe(result)}, and ${
          names(overdue)
        } must pass by the end of this plan\n${output}`,
      });
    } else if (onlyRed) {
      const due = listed([...new Set(failing.map(({ due }) => due))]);
      advisories.push(
        `${describe(result)}, but only in ${
          names(failing)
        }, written to fail until the end of plan ${due}\n${output}`,
      );
    } else if (excusable && (isOldDebt(result) || accepted.includes(keyOf(check)))) {
      advisories.push(isOldDebt(result) ? outcome : `${outcome}, which the person has accepted`);
      excused[keyOf(check)] = labelOf(check);
    } else {
      const leave = failing.length ? `\nThe new tests in ${names(failing)} are meant to fail.` : "";
      const text = `${outcome}\n${output}`.trim() + leave;
      blockers.push(excusable ? { text, key: keyOf(check), doubtful: true } : { text });
    }
  }

  const key = `green ${task.key}`;
  const allPass =
    required.some(({ check, status }) => check.kind === "test" && status === "passed") &&
    required.every(({ status }) => status === "passed" || status === "skipped");
  if (endsRed(task) === "must" && written.length && allPass) {
    const text = "The task's tests are meant to fail, but all pass, so they prove nothing yet";
    if (progress.accepted.includes(key)) advisories.push(`${text}. The person has accepted that`);
    else blockers.push({ text, key, doubtful: true });
  }
  // Tests stay owed for as long as a check that could show them passing gives no answer.
  const isAnswered = required.every(({ status }) =>
    status !== "timed out" && status !== "could not run"
  );
  const unanswered = isAnswered
    ? []
    : earlier.filter((tests) => !red.has(tests.path) && !isDue(tests));
  return { blockers, advisories, excused, red: [...red.values(), ...unanswered] };
}

function isOldDebt({ check, status, blame }: CheckResult): boolean {
  return status === "failed" && blame?.fresh === 0 && blame.failures.length > 0 &&
    LISTING_KINDS.includes(check.kind);
}

/** What keeps a pass from meaning as much as it seems to. */
function gapsIn({ results, gaps }: Verification): string[] {
  const skipped = results.filter(({ status }) => status === "skipped");
  return [
    ...skipped.map(describe),
    ...skipped.length === results.length ? ["None of the project's checks ran on this change"] : [],
    ...results.filter(({ flaky }) => flaky).map((result) => `${describe(result)}, but is flaky`),
    ...gaps.map(({ text }) => text),
  ];
}

function describe({ check, status, note }: CheckResult): string {
  const reason = note && status !== "passed" ? ` (${note})` : "";
  return `${labelOf(check)}: \`${check.run}\` ${status}${reason}`;
}

/** Plans are written before the code, and their commands are often off, so a reviewer judges. */
function verifying(run: string): Check {
  const fixed = { kind: "other", folder: "", source: "plan", detected: false } as const;
  return { name: "verification", run, required: false, timeout: VERIFY_TIMEOUT_SECONDS, ...fixed };
}
