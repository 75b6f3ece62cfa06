import type { Task } from "../planning/parse_plan.ts";
import { saveProgress } from "../progress.ts";
import { describeSections } from "../prompts.ts";
import { paragraphs } from "../reports/wording.ts";
import type { PlanRun } from "../run.ts";
import { ask } from "./ask.ts";
import { runTask } from "./run_task.ts";

const YES = /^(approved?|done|yes|y|ok|okay|lgtm|looks good|continue)[.!]?$/i;
/** A decision's choices are its own options. */
const CHOICES: Record<string, Record<string, string>> = {
  verify: { approved: "Go on" },
  action: { done: "You have done it; go on" },
};
const OTHER_ANSWERS: Record<string, string> = {
  verify: "Anything else is feedback, which an agent works in",
  decision: "Anything else is your decision, in your words",
};

/** Waits for the person. Feedback becomes a task of its own, after which they are asked again. */
export async function runCheckpoint(run: PlanRun, task: Task): Promise<void> {
  const { plan, progress, person, settings } = run;
  const state = progress.checkpoints[task.key] ??= { feedback: [] };
  const heading = `CHECKPOINT: task ${task.number}/${plan.tasks.length} of plan ${plan.id}`;
  const details = describeSections(task);
  const options = Object.fromEntries(task.options.map(({ id, name }) => [id, name]));
  const spelled = (id: string) => Object.hasOwn(options, id) ? `${id} (${options[id]})` : id;
  const automatic = task.kind === "verify" ? "approved" : task.options[0]?.id;

  while (true) {
    for (const change of feedbackTasks(run, task)) await runTask(run, change);
    if (state.answer) return;
    if (settings.autoAdvance && !task.needsPerson && automatic) {
      Object.assign(state, { answer: spelled(automatic), automatic: true });
      person.tell(`\n${heading}: ${state.answer}, by workflow.auto_advance`);
    } else {
      const answer = ask(run, {
        id: `checkpoint ${task.key} ${state.feedback.length}`,
        report: paragraphs(heading, !details.includes(task.name) && task.name, details),
        choices: CHOICES[task.kind] ?? options,
        otherwise: OTHER_ANSWERS[task.kind],
      });
      if (task.kind === "decision") state.answer = spelled(answer);
      else if (task.kind === "action") state.answer = answer;
      else if (YES.test(answer)) state.answer = "approved";
      else state.feedback.push(answer);
    }
    saveProgress(run);
  }
}

/** The tasks that the person's feedback at a checkpoint has given rise to. */
export function feedbackTasks({ plan, progress }: PlanRun, checkpoint: Task): Task[] {
  const files = plan.tasks.slice(0, checkpoint.number).flatMap(({ files }) => files);
  const built = checkpoint.sections.filter(({ tag }) => tag !== "resume-signal");
  return (progress.checkpoints[checkpoint.key]?.feedback ?? []).map((text, index) => ({
    ...checkpoint,
    kind: "auto",
    key: `feedback ${index + 1} ${checkpoint.key}`,
    name: "Work in the person's feedback",
    files: [...new Set(files)],
    sections: [...built, { tag: "done", text: `This feedback is dealt with: ${text}` }],
  }));
}
