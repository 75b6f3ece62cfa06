import { UserError } from "../../system/user_error.ts";
import type { LoadedPlan, Phase, PlanFile } from "./phases.ts";

export interface OrderedPlan extends LoadedPlan {
  /** The unfinished plans that it depends on, in this phase or another. */
  waitsFor: PlanFile[];
  /** Dependencies that name no plan. */
  unknown: string[];
}

/** Puts a phase's unfinished plans in running order: by dependency, then wave, then name. */
export function orderPlans(plans: LoadedPlan[], phase: Phase, all: Phase[]): OrderedPlan[] {
  const known = [phase, ...all].flatMap(({ plans }) => plans);
  // Planners write `01-02`, `1-2`, `01-02-PLAN.md`, and `02` within a phase.
  const named = (name: string) =>
    [name, `${phase.number}-${name}`].map(plainId)
      .map((wanted) => known.find(({ id }) => plainId(id) === wanted)).find(Boolean);
  const isAmong = (list: PlanFile[]) => (file: PlanFile) => list.some((p) => p.path === file.path);

  const waiting = plans.map((plan): OrderedPlan => ({
    ...plan,
    waitsFor: plan.dependsOn.flatMap((name) => named(name) ?? [])
      .filter((file) => !file.finished || isAmong(plans)(file)),
    unknown: plan.dependsOn.filter((name) => !named(name)),
  })).sort((a, b) => a.wave - b.wave);
  const ordered: OrderedPlan[] = [];
  while (waiting.length) {
    const next = waiting.findIndex(({ waitsFor }) => !waitsFor.some(isAmong(waiting)));
    if (next < 0) {
      const ids = waiting.map(({ id }) => id).join(", ");
      throw new UserError(`Cannot order the plans ${ids}: their depends_on form a cycle`);
    }
    ordered.push(...waiting.splice(next, 1));
  }
  return ordered;
}

function plainId(name: string): string {
  return name.toLowerCase().replace(/-plan(\.md)?$/, "").replace(/(?<!\d)0+(?=\d)/g, "");
}
