import { clip, counted } from "../../text/wording.ts";
import { short } from "../git/history.ts";
import type { OrderedPlan } from "../planning/order_plans.ts";
import type { Task } from "../planning/parse_plan.ts";
import { byNumber } from "../planning/phase_number.ts";
import { currentPhases, roadmapNumbers } from "../planning/phases.ts";
import type { TaskProgress } from "../progress.ts";
import type { Place, PlanRun } from "../run.ts";
import { bullets, markdownTable, outcomeOf, paragraphs } from "./wording.ts";

export function executionPlan({ phase, settings, mayVerify }: Place, plans: OrderedPlan[]): string {
  const rows = plans.map(({ id, tasks, objective }) => [id, tasks.length, clip(objective, 70)]);
  const finished = phase.plans.filter(({ id }) => !plans.some((plan) => plan.id === id));
  const branch = settings.branchFor(phase);
  const commands = plans.flatMap(({ tasks }) => tasks).flatMap(({ commands }) => commands).length;
  const verifying = mayVerify ? "which gate runs" : "which gate runs only with --allow verify";
  const notes = [
    finished.length && `Finished earlier: ${finished.map(({ id }) => id).join(", ")}`,
    branch && `Branch: ${branch}`,
    ...plans.flatMap(({ id, unknown }) =>
      unknown.map((name) => `Plan ${id} depends on "${name}", which is no plan here.`)
    ),
    commands && `Verification: ${counted(commands, "command")} from the plans, ${verifying}`,
    "Mode: a fresh agent for each task, then gate's checks, a spec review and a code review",
  ];
  return paragraphs(
    "SDD Execution Plan",
    `Phase ${phase.number}: ${phase.name}, ${counted(plans.length, "plan")} to execute`,
    markdownTable(["Plan", "Tasks", "Objective"], rows),
    notes.filter(Boolean).join("\n"),
  );
}

export function taskReport(heading: string, { commits, files, fixes }: TaskProgress): string {
  const facts = [
    `Commit ${commits.map(short).join(", ")}`,
    `${counted(files.length, "file")} changed`,
    "spec review PASS",
    "code review PASS",
    fixes && counted(fixes, "fix iteration"),
  ];
  return `${heading} — COMPLETE\n  ${facts.filter(Boolean).join("; ")}`;
}

export function blockedReport(
  { plan, phase }: PlanRun,
  task: Task,
  { rounds, fixes }: TaskProgress,
  blockers: string[],
): string {
  const history = rounds.map((
    { commit, checks, spec, code },
    index,
  ) => [index || "first", ...[checks, spec, code].map(outcomeOf), short(commit)]);
  return paragraphs(
    `TASK BLOCKED: still failing after ${counted(fixes, "fix attempt")}`,
    `Task ${task.number}: ${task.name}\nPlan ${plan.id}, phase ${phase.number}: ${phase.name}`,
    `Unresolved:\n${bullets(blockers)}`,
    markdownTable(["Attempt", "Checks", "Spec Review", "Code Review", "Commit"], history),
  );
}

/** What follows once every plan of the phase is finished. */
export function nextStep({ planning, phase }: Place): string {
  const done = `Phase ${phase.number} is complete. Verify its work`;
  const phases = currentPhases(planning);
  const next =
    [...phases.map(({ number }) => number), ...roadmapNumbers(planning)].filter((number) =>
      byNumber(number, phase.number) > 0
    ).sort(byNumber)[0];
  if (!next) return `${done}. It was the last, so the milestone can then be completed.`;
  const planned = phases.some((p) => p.number === next && p.plans.length);
  return `${done}, then ${planned ? `run: gate sdd ${next}` : `plan phase ${next}.`}`;
}
