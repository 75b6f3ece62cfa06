import { join } from "@std/path";
import type { Project } from "../model/project.ts";
import { projectStatePath } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { exists, remove } from "../system/files.ts";
import { git, tryGit } from "../system/git.ts";
import { UserError } from "../system/user_error.ts";
import { listed } from "../text/wording.ts";
import { describeTotals } from "./accounts.ts";
import { branchOf } from "./git/history.ts";
import { distrustAgent, plansToRun } from "./open_plans.ts";
import { dropCopies, needsRecovery, recoverOwnWork } from "./own_work/protect.ts";
import type { Task } from "./planning/parse_plan.ts";
import { type OrderedPlan, reread } from "./planning/phases.ts";
import { readRoadmap, standingOf } from "./planning/roadmap.ts";
import {
  newProgress,
  readPhaseProgress,
  readProgress,
  restartProgress,
  saveProgress,
  updatePhaseProgress,
} from "./progress.ts";
import { executionPlan, nextStep } from "./reports/reports.ts";
import { type Person, type PlanRun, type Run, Stopped } from "./run.ts";
import { ask } from "./steps/ask.ts";
import { finishPlan } from "./steps/finish_plan.ts";
import { closingTasks } from "./steps/red_tests.ts";
import { feedbackTasks, runCheckpoint } from "./steps/run_checkpoint.ts";
import { reopen, runTask } from "./steps/run_task.ts";

const LOCK_WAIT_MS = 2000;
/** What git keeps in its folder while it is in the middle of something. */
const UNFINISHED = {
  "MERGE_HEAD": "a merge",
  "CHERRY_PICK_HEAD": "a cherry-pick",
  "REVERT_HEAD": "a revert",
  "rebase-merge": "a rebase",
  "rebase-apply": "a rebase",
  "index.lock": "another git command, or one that was killed and left index.lock behind",
};

/** Puts back what the agent of a killed run destroyed, which may be the plans themselves. */
export async function recoverFromKill(project: Project, person: Person): Promise<void> {
  if (!needsRecovery(project)) return;
  await alone(project, () => recoverOwnWork(project, person)).catch((error) => {
    throw error instanceof Stopped ? new UserError(error.message) : error;
  });
}

/** Runs the phase's unfinished plans, and says whether all are finished now. */
export function runPhase(run: Run, { restart }: { restart: boolean }): Promise<boolean> {
  const { project, person } = run;
  return alone(project, async () => {
    try {
      await mustBeReady(run);
      distrustAgent(run);
      if (restart) {
        for (const plan of run.phase.plans) restartProgress(project.root, plan);
        updatePhaseProgress(run, { accepted: undefined });
      }
      return await runPlans(await onItsBranch(run));
    } catch (error) {
      if (run.signal.aborted) person.tell("\nInterrupted. Run this command again to resume.");
      else if (error instanceof Stopped) person.tell(`\n${error.message}`);
      else throw error;
      return false;
    } finally {
      dropCopies(project);
      remove(run.session.path());
      const totals = describeTotals(run);
      if (totals) person.tell(totals);
    }
  });
}

async function alone<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const lock = projectStatePath(project.root, "sdd", "lock");
  let locked = false;
  return await withLock(lock, AbortSignal.timeout(LOCK_WAIT_MS), () => {
    locked = true;
    return work();
  }).catch((error) => {
    throw locked ? error : new UserError(`Another gate sdd is running in ${project.root}`);
  });
}

async function mustBeReady({ project: { root, gitFolder } }: Run): Promise<void> {
  if (!gitFolder || !await tryGit(root, ["rev-parse", "-q", "--verify", "HEAD"])) {
    throw new UserError(`Cannot run plans in ${root}: it needs a git repository with a commit`);
  }
  const [, busy] = Object.entries(UNFINISHED).find(([name]) => exists(join(gitFolder, name))) ?? [];
  const conflicts = await tryGit(root, ["ls-files", "--unmerged"]) && "resolving conflicts";
  if (busy || conflicts) {
    throw new UserError(`Cannot run plans: ${gitFolder} is in the middle of ${busy ?? conflicts}`);
  }
}

/** Switches to the branch that the planning config names, and reads the phase as it is there. */
async function onItsBranch(run: Run): Promise<Run> {
  const { project: { root }, phase } = run;
  const branch = plansToRun(root, run).length && run.settings.branchFor(phase);
  if (branch && branch !== await branchOf(root)) {
    const known = await tryGit(root, ["rev-parse", "-q", "--verify", `refs/heads/${branch}`]);
    await git(root, ["switch", "-q", known ? "--" : "-c", branch]).catch((error) => {
      throw new UserError(`Cannot switch to the phase's branch "${branch}": ${error.message}`);
    });
  }
  return { ...run, phase: reread(phase) };
}

async function runPlans(run: Run): Promise<boolean> {
  const { project: { root }, phase, person } = run;
  const plans = plansToRun(root, run);
  person.tell(plans.length ? executionPlan(run, plans) : "All plans in this phase have summaries.");
  const asking = plans.find((plan) => readProgress(root, plan)?.question);
  if (run.answer && !asking && !readPhaseProgress(run).question) {
    person.tell("\nNo question is waiting, so --answer is not used.");
  }
  const held = confirm(run, plans);
  const finished = new Set<string>();
  for (const plan of plans.filter((plan) => !held.includes(plan))) {
    const awaited = plan.waitsFor.filter(({ path }) => !finished.has(path)).map(({ id }) => id);
    if (awaited.length) {
      person.tell(`\nPlan ${plan.id} cannot start before ${awaited.join(" and ")} is finished.`);
      continue;
    }
    const progress = readProgress(root, plan) ?? newProgress();
    const answer = plan === asking ? run.answer : undefined;
    person.tell(`\nPlan ${plan.id}`);
    if (await runPlan({ ...run, plan, progress, answer })) finished.add(plan.path);
  }
  const open = plans.filter(({ path }) => !finished.has(path)).map(({ id }) => id);
  const again = `Not complete: ${open.join(", ")}. To go on, run: gate sdd ${phase.number}`;
  person.tell(`\n${open.length ? again : nextStep(run)}`);
  const failing = Object.values(readPhaseProgress(run).excused ?? {}).flatMap((name) => name ?? []);
  if (failing.length) person.tell(`Excused, and still not passing: ${listed(failing)}`);
  if (open.length) return false;
  updatePhaseProgress(run, { confirmed: undefined, accepted: undefined, excused: undefined });
  return true;
}

/** Asks before any agent starts about what looks finished, or ended on purpose. Gives what to leave. */
function confirm(run: Run, plans: OrderedPlan[]): OrderedPlan[] {
  const { project: { root }, planning, phase } = run;
  const unbegun = plans.filter((plan) => !readProgress(root, plan));
  const ids = (some: OrderedPlan[]) => listed(some.map(({ id }) => id));
  const looksOver = phase.archive || standingOf(readRoadmap(planning), phase.number) === "complete";
  if (
    looksOver && plans.length && unbegun.length === plans.length &&
    !readPhaseProgress(run).confirmed
  ) {
    const why = phase.archive
      ? `is archived with ${phase.archive}`
      : "is complete, says the roadmap";
    const report = `Phase ${phase.number} ${why}, but no summary finishes ${ids(plans)}.`;
    ask(run, { id: "complete", report, choices: { run: "Run those plans" } });
    updatePhaseProgress(run, { confirmed: true });
  }
  const halted = unbegun.filter((plan) => plan.halted);
  if (!halted.length) return [];
  const report = `The summary of ${ids(halted)} says that it was halted on purpose.`;
  const choices = { run: "Run it again", skip: "Leave it, and the plans that depend on it" };
  if (ask(run, { id: "halted", report, choices }) === "skip") return halted;
  for (const plan of halted) saveProgress({ ...run, plan, progress: newProgress() });
  return [];
}

async function runPlan(run: PlanRun): Promise<boolean> {
  const { plan, progress, person } = run;
  for (const task of plan.tasks) await (task.kind === "auto" ? runTask : runCheckpoint)(run, task);
  const tasks = plan.tasks.flatMap((task) => [...feedbackTasks(run, task), task]);
  const isSkipped = ({ key }: Task) => progress.tasks[key]?.status === "skipped";
  for (const closing of tasks.some(isSkipped) ? [] : closingTasks(run)) {
    await runTask(run, closing);
    tasks.push(closing);
  }
  const skipped = tasks.filter(isSkipped);
  if (!skipped.length) return await finishPlan(run, tasks).then(() => true);

  skipped.forEach(({ key }) => reopen(progress.tasks[key]));
  saveProgress(run);
  const numbers = skipped.map(({ number }) => number).join(", ");
  person.tell(
    `\nPlan ${plan.id} is not complete. The next run takes up what was skipped: task ${numbers}`,
  );
  return false;
}
