import type { Project } from "../../model/project.ts";
import { UserError } from "../../system/user_error.ts";
import { clip, counted, listed } from "../../text/wording.ts";
import { short } from "../git/history.ts";
import { plansToRun } from "../open_plans.ts";
import { readOwnWork } from "../own_work/inventory.ts";
import type { Task } from "../planning/parse_plan.ts";
import { currentPhases, loadPlan, type OrderedPlan } from "../planning/phases.ts";
import { byNumber, milestoneNumbers, readRoadmap, standingOf } from "../planning/roadmap.ts";
import { newProgress, readProgress, type TaskProgress } from "../progress.ts";
import { executorPrompt, type PromptContext } from "../prompts.ts";
import type { PhaseSetup, PlanRun } from "../run.ts";
import { describeShortcuts } from "../steps/shortcuts.ts";
import { bullets, markdownTable, paragraphs, verdictWord } from "./wording.ts";

export function executionPlan(
  { planning, phase, settings, mayVerify }: PhaseSetup,
  plans: OrderedPlan[],
): string {
  const rows = plans.map(({ id, tasks, objective }) => [id, tasks.length, clip(objective, 70)]);
  const { finished = [], superseded = [] } = Object.groupBy(
    phase.plans.filter(({ id }) => !plans.some((plan) => plan.id === id)),
    (plan) => plan.superseded ? "superseded" : "finished",
  );
  const halted = plans.filter((plan) => plan.halted);
  const branch = settings.branchFor(phase);
  const commands = plans.flatMap(({ tasks }) => tasks).flatMap(({ commands }) => commands).length;
  const verifying = mayVerify ? "which gate runs" : "which gate runs only with --allow verify";
  const notes = [
    finished.length && `Finished earlier: ${finished.map(({ id }) => id).join(", ")}`,
    superseded.length && `Superseded: ${superseded.map(({ id }) => id).join(", ")}`,
    halted.length && `Halted, so run only if you say so: ${halted.map(({ id }) => id).join(", ")}`,
    phase.archive && `Archived with ${phase.archive}, so run only if you say so`,
    !phase.archive && standingOf(readRoadmap(planning), phase.number) === "complete" &&
    "The roadmap marks this phase complete, so it is run only if you say so",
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

export function taskReport(heading: string, state: TaskProgress): string {
  const { commits, files, fixes } = state;
  const facts = [
    `Commit ${commits.map(short).join(", ")}`,
    `${counted(files.length, "file")} changed`,
    "spec review PASS",
    "code review PASS",
    fixes && counted(fixes, "fix iteration"),
  ];
  return [`${heading} — COMPLETE`, facts.filter(Boolean).join("; "), ...describeShortcuts(state)]
    .join("\n  ");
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
  ) => [index || "first", ...[checks, spec, code].map(verdictWord), short(commit)]);
  return paragraphs(
    `TASK BLOCKED: still failing after ${counted(fixes, "fix attempt")}`,
    `Task ${task.number}: ${task.name}\nPlan ${plan.id}, phase ${phase.number}: ${phase.name}`,
    `Unresolved:\n${bullets(blockers)}`,
    markdownTable(["Attempt", "Checks", "Spec Review", "Code Review", "Commit"], history),
  );
}

/** What follows once every plan of the phase is finished. */
export function nextStep({ planning, phase }: PhaseSetup): string {
  const done = `Phase ${phase.number} is complete. Verify its work`;
  if (phase.archive) return `Phase ${phase.number} of the archived ${phase.archive} is complete.`;
  const phases = currentPhases(planning);
  const numbers = [...phases.map(({ number }) => number), ...milestoneNumbers(planning)];
  const [next] = numbers.filter((number) => byNumber(number, phase.number) > 0).sort(byNumber);
  if (!next) return `${done}. It was the last, so the milestone can then be completed.`;
  const planned = phases.some((p) => p.number === next && p.plans.length);
  return `${done}, then ${planned ? `run: gate sdd ${next}` : `plan phase ${next}.`}`;
}

/** What a run would do. */
export function previewPhase({ root }: Project, setup: PhaseSetup): string {
  const plans = plansToRun(root, setup);
  if (!plans.length) return paragraphs("All plans in this phase have summaries.", nextStep(setup));
  const details = plans.map((plan) => {
    const progress = readProgress(root, plan);
    const after = plan.waitsFor.length
      ? `, after ${plan.waitsFor.map(({ id }) => id).join(", ")}`
      : "";
    const tasks = plan.tasks.map(({ number, name, key, kind, files, commands }) => {
      const state = progress?.tasks[key]?.status ?? progress?.checkpoints[key]?.answer;
      const notes = [kind !== "auto" && "checkpoint", state].filter(Boolean).join(", ");
      const lines = [listed(files), ...commands.map((command) => `$ ${command}`)].filter(Boolean);
      return [`  ${number}. ${name}${notes && ` (${notes})`}`, ...lines].join("\n")
        .replaceAll("\n", "\n     ");
    });
    return [`Plan ${plan.id}, wave ${plan.wave}${after}`, ...tasks].join("\n");
  });
  return paragraphs(executionPlan(setup, plans), ...details);
}

/** The prompt that the executor of `wanted`, such as `01-02:3`, would get now. */
export async function previewPrompt(
  project: Project,
  setup: PhaseSetup,
  agent: PromptContext["agent"],
  wanted: string,
): Promise<string> {
  const { phase } = setup;
  const [, id, number] = wanted.match(/^(.+)[:/.](\d+)$/) ?? [];
  const file = phase.plans.find((plan) => plan.id === id);
  const plan = file && loadPlan(file);
  const task = plan?.tasks[Number(number) - 1];
  if (!plan || !task) {
    const example = `${phase.plans[0].id}:1`;
    throw new UserError(`Phase ${phase.number} has no task "${wanted}". Name one as in ${example}`);
  }
  if (task.kind !== "auto") {
    throw new UserError(`Task ${wanted} is a checkpoint, which no agent gets`);
  }
  const progress = readProgress(project.root, plan) ?? newProgress();
  const own = await readOwnWork(project.root, progress.tasks[task.key]).catch(() => undefined);
  return executorPrompt({ ...setup, plan, progress, agent }, task, own?.paths ?? []);
}
