import { dirname } from "@std/path";
import { type OrderedPlan, orderPlans } from "./planning/order_plans.ts";
import { currentPhases, findPhase, findPlanning, loadPlan } from "./planning/phases.ts";
import { readSettings } from "./planning/settings.ts";
import { readProgress } from "./progress.ts";
import type { Place } from "./run.ts";

export function findPlace(root: string, cwd: string, wanted: string): Place {
  const planning = findPlanning(cwd, root);
  const phase = findPhase(planning, wanted);
  return { planning, folder: dirname(planning), phase, settings: readSettings(planning) };
}

/** The phase's unfinished plans, in order. A summary does not finish one that gate is still on. */
export function plansToRun(root: string, { planning, phase }: Place): OrderedPlan[] {
  const open = phase.plans.filter((plan) => !plan.finished || readProgress(root, plan));
  return orderPlans(open.map(loadPlan), phase, currentPhases(planning));
}
