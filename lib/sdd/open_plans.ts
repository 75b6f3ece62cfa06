// Only gate and the person end a plan. Which plans are open is stored before an agent starts, so that
// a summary which it writes, or a plan that it marks superseded, is seen through after a kill too.
import { projectStatePath, readRecord } from "../state/records.ts";
import { changedAt, remove } from "../system/files.ts";
import {
  currentPhases,
  isOpen,
  loadPlan,
  type OrderedPlan,
  orderPlans,
  type Phase,
  type PlanFile,
  reread,
} from "./planning/phases.ts";
import { mustStore, newProgress, readProgress, saveProgress } from "./progress.ts";
import type { PhaseSetup, PlanRun, Run } from "./run.ts";

interface Watch {
  open: { path: string }[];
  /** No agent was left by then. */
  until: number;
}

export function watchPlans(run: Run): void {
  const open = plansOf(run).filter(isOpen).map(({ path }) => ({ path }));
  const until = Date.now() + (run.timeoutMinutes + 1) * 60_000;
  mustStore(watchPath(run.project.root), { open, until } satisfies Watch);
}

/** Notes in each plan's progress that the last agent has ended it, which then proves nothing. */
export function distrustAgent(run: Run | PlanRun): void {
  const { root } = run.project;
  for (const plan of plansOf(run).filter(endedByAgent(root))) {
    const isCurrent = "plan" in run && plan.path === run.plan.path;
    const progress = isCurrent ? run.progress : readProgress(root, plan) ?? newProgress();
    progress.falseSummary = true;
    saveProgress({ ...run, plan, progress });
  }
  remove(watchPath(root));
}

/** The phase as gate counts it: no text in a file ends a plan that gate is still on. */
export function asRecorded(root: string, phase: Phase): Phase {
  const isFalse = endedByAgent(root);
  const plans = phase.plans.map((plan) => {
    const progress = readProgress(root, plan);
    if (progress?.falseSummary || isFalse(plan)) {
      return { ...plan, finished: false, superseded: false };
    }
    return progress ? { ...plan, finished: false } : plan;
  });
  return { ...phase, plans };
}

/** The phase's unfinished plans, in order. */
export function plansToRun(root: string, setup: PhaseSetup): OrderedPlan[] {
  const [phase, ...all] = [setup.phase, ...currentPhases(setup.planning)]
    .map((phase) => asRecorded(root, phase));
  return orderPlans(phase.plans.filter(isOpen).map(loadPlan), phase, all);
}

function endedByAgent(root: string): (plan: PlanFile) => boolean {
  const watch = readRecord<Watch>(watchPath(root));
  return (plan) =>
    !isOpen(plan) && !!watch?.open.some(({ path }) => path === plan.path) &&
    changedAt(plan.superseded ? plan.path : plan.summaryPath) < watch.until;
}

function plansOf({ planning, phase }: Run): PlanFile[] {
  return [...phase.archive ? [reread(phase)] : [], ...currentPhases(planning)]
    .flatMap(({ plans }) => plans);
}

function watchPath(root: string): string {
  return projectStatePath(root, "sdd", "watch.json");
}
