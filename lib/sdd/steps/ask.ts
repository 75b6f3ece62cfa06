import { readPhaseProgress, saveProgress, updatePhaseProgress } from "../progress.ts";
import { type PlanRun, type Run, Stopped } from "../run.ts";

interface Question {
  /** Tells this question from any other in the plan. */
  id: string;
  report: string;
  /** What can be said, and what follows from it. */
  choices: Record<string, string>;
  /** What any other answer means, where there can be one. */
  otherwise?: string;
}

/**
 * Gives the person's answer. With nobody there it stops the run, and the next one can bring the
 * answer along: never to a question that the person has not seen.
 */
export function ask(run: Run | PlanRun, { id, report, choices, otherwise }: Question): string {
  const { person } = run;
  const progress = "plan" in run ? run.progress : readPhaseProgress(run);
  const all = { ...choices, stop: "End the run; the next one resumes here" };
  const answers = [...Object.entries(all), ...otherwise ? [["…", otherwise]] : []];
  const width = Math.max(...answers.map(([word]) => word.length));
  let given = progress.question === id ? run.answer : undefined;
  if (given) run.answer = undefined;
  progress.question = id;
  if ("plan" in run) saveProgress(run);
  else updatePhaseProgress(run, { question: id });
  const menu = answers.map(([word, meaning]) => `  ${word.padEnd(width)}  ${meaning}`).join("\n");
  const options = `Options:\n${menu}\n`;
  // Whoever brings an answer has read the report.
  person.tell(given ? `\n${report.split("\n")[0]}` : `\n${report}\n\n${options}`);

  for (;; given = undefined) {
    const answer = (given ?? person.ask("Your answer:"))?.trim().replace(/^"(.*)"$/, "$1");
    if (answer === undefined) {
      throw new Stopped("Waiting for you. Run this command again on a terminal, or with --answer.");
    }
    const word = answer.toLowerCase().replace(/[.!]$/, "");
    const choice = Object.keys(all).find((key) =>
      [key, key.split(" ")[0]].map((k) => k.toLowerCase()).includes(word)
    );
    if (choice === "stop") throw new Stopped("Stopped. Run this command again to resume.");
    if (choice || answer && otherwise) {
      if (given) person.tell(`Your answer: ${given}`);
      progress.question = undefined;
      if (!("plan" in run)) updatePhaseProgress(run, { question: undefined });
      return choice ?? answer;
    }
    if (answer) person.tell(`"${answer}" is none of the options.${given ? `\n${options}` : ""}`);
  }
}
