import type { Project } from "../../model/project.ts";
import { UserError } from "../../system/user_error.ts";
import { listed } from "../../text/wording.ts";
import { readOwnWork } from "../git/own_work.ts";
import { plansToRun } from "../open_phase.ts";
import { loadPlan } from "../planning/phases.ts";
import { newProgress, readProgress } from "../progress.ts";
import { executorPrompt, type PromptContext } from "../prompts.ts";
import type { Place } from "../run.ts";
import { executionPlan, nextStep } from "./reports.ts";
import { paragraphs } from "./wording.ts";

/** What a run would do. */
export function previewPhase({ root }: Project, place: Place): string {
  const plans = plansToRun(root, place);
  if (!plans.length) return paragraphs("All plans in this phase have summaries.", nextStep(place));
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
  return paragraphs(executionPlan(place, plans), ...details);
}

/** The prompt that the executor of `wanted`, such as `01-02:3`, would get now. */
export async function previewPrompt(
  project: Project,
  place: Place,
  agent: PromptContext["agent"],
  wanted: string,
): Promise<string> {
  const [, id, number] = wanted.match(/^(.+)[:/.](\d+)$/) ?? [];
  const file = place.phase.plans.find((plan) => plan.id === id);
  const plan = file && loadPlan(file);
  const task = plan?.tasks[Number(number) - 1];
  if (!plan || !task) {
    const example = `${place.phase.plans[0].id}:1`;
    throw new UserError(
      `Phase ${place.phase.number} has no task "${wanted}". Name one as in ${example}`,
    );
  }
  if (task.kind !== "auto") {
    throw new UserError(`Task ${wanted} is a checkpoint, which no agent gets`);
  }
  const progress = readProgress(project.root, plan) ?? newProgress();
  const own = await readOwnWork(project.root, progress.tasks[task.key]).catch(() => undefined);
  return executorPrompt({ ...place, plan, progress, agent }, task, own?.paths ?? []);
}
