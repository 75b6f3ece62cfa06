import { keyOf, labelOf } from "../../checks/label.ts";
import { digest } from "../../checks/report/digest.ts";
import { runCheck } from "../../checks/run/run_check.ts";
import { verify } from "../../checks/verify.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import { listed } from "../../text/wording.ts";
import { readTreeWithCopies } from "../../turn/snapshot.ts";
import { changesBetween } from "../../turn/tree.ts";
import { accountForChecks } from "../accounts.ts";
import type { OwnWork } from "../own_work/inventory.ts";
import { protecting } from "../own_work/protect.ts";
import type { Task } from "../planning/parse_plan.ts";
import type { ChecksVerdict, TaskProgress } from "../progress.ts";
import { elapsed } from "../reports/wording.ts";
import type { PlanRun } from "../run.ts";

const MAX_OUTPUT_CHARS = 3000;
const VERIFY_TIMEOUT_SECONDS = 180;

/** Runs the project's checks on the task's commit and, if they allow it, the task's own commands. */
export async function checkCommit(
  run: PlanRun,
  task: Task,
  state: TaskProgress,
  own: OwnWork,
): Promise<ChecksVerdict> {
  const { project, config, signal, progress, person } = run;
  const startedAt = Date.now();
  const end = person.begin("Checks");
  const baseline = { head: state.base, files: own.files };
  const tree = (await readTreeWithCopies(run, signal))!;
  const changes = (await changesBetween(project.root, baseline, tree))
    .map((change) => ({ ...change, by: "agent" as const }));
  const turn = { baseline, tree, changes, tools: [], pinnedChecks: state.checks };
  const { results } = await verify({ ...run, turn, without: { weakenings: true } });

  const [blockers, advisories, doubtful]: string[][] = [[], [], []];
  for (const result of results.filter(({ status }) => !["passed", "skipped"].includes(status))) {
    const found = result.blame;
    const outcome = describe(result) + (found && !found.fresh ? ", as it did before the task" : "");
    const excusable = !found?.fresh && config.stop.oldFailures !== "block";
    if (!result.check.required) advisories.push(`${outcome} (advisory)`);
    else if (excusable && progress.accepted.includes(keyOf(result.check))) {
      advisories.push(`${outcome}, which the person has accepted`);
    } else {
      const output = digest(result, MAX_OUTPUT_CHARS, project.root);
      blockers.push(`${outcome}\n${output}`.trim());
      if (excusable) doubtful.push(keyOf(result.check));
    }
  }

  const passes = results.filter(({ status }) => status === "passed");
  const evidence = [...passes.map(describe), ...advisories];
  if (results.every(({ status }) => status === "skipped")) {
    evidence.push("None of the project's checks applies to this change");
  }
  const commands = blockers.length ? [] : task.commands;
  if (!run.mayVerify) {
    evidence.push(...commands.map((command) => `Not run by gate: \`${command}\``));
  }
  for (const command of run.mayVerify ? commands : []) {
    const runCommand = () => runCheck(verification(command), { root: run.folder, signal });
    const { result } = await protecting(run, task, { own }, runCommand);
    const output = digest(result, MAX_OUTPUT_CHARS, project.root);
    evidence.push(`${describe(result)}\n${output}`.trim());
    if (result.status !== "passed") advisories.push(describe(result));
    results.push(result);
  }
  const left = Object.keys(state.leftovers);
  if (left.length) {
    const note = `Changed during the task, but not committed: ${listed(left)}`;
    evidence.push(note);
    advisories.push(note);
  }

  progress.ms += Date.now() - startedAt;
  accountForChecks(run, task, Date.now() - startedAt);
  const outcomes = results.map(({ check, status }) => `${labelOf(check)} ${status}`);
  end(
    [...outcomes.length ? outcomes : ["none to run"], elapsed(Date.now() - startedAt)].join(", "),
  );
  signal.throwIfAborted();
  const onlyDoubtful = blockers.length > 0 && doubtful.length === blockers.length;
  return {
    passed: !blockers.length,
    blockers,
    advisories,
    evidence,
    doubtful: onlyDoubtful ? doubtful : undefined,
  };
}

function describe({ check, status, note }: CheckResult): string {
  const reason = note && status !== "passed" ? ` (${note})` : "";
  return `${labelOf(check)}: \`${check.run}\` ${status}${reason}`;
}

/** Plans are written before the code, and their commands are often off, so a reviewer judges. */
function verification(run: string): Check {
  const fixed = { kind: "other", folder: "", source: "plan", detected: false } as const;
  return { name: "verification", run, required: false, timeout: VERIFY_TIMEOUT_SECONDS, ...fixed };
}
