import { basename } from "@std/path";
import { stringify } from "@std/yaml";
import { clip, counted, oneLine } from "../../text/wording.ts";
import { describeSpent } from "../accounts.ts";
import { short } from "../git/history.ts";
import type { Task } from "../planning/parse_plan.ts";
import type { Completion } from "../planning/updates.ts";
import type { PlanRun } from "../run.ts";
import { describeShortcuts } from "../steps/shortcuts.ts";
import { bullets, markdownTable, paragraphs } from "./wording.ts";

const MAX_NOTE_CHARS = 600;

export interface PlanResult {
  /** The plan's tasks, with those that feedback added. */
  tasks: Task[];
  /** Relative to the folder that holds `.planning`. */
  created: string[];
  modified: string[];
  /** Changed, although no task lists them. */
  outside: string[];
  /** What the self-check found wrong. */
  problems: string[];
}

export function summaryOf(run: PlanRun, result: PlanResult, { duration, at }: Completion): string {
  const { plan, phase, progress } = run;
  const { tasks, created, modified, outside, problems } = result;
  const worked = tasks.filter(({ kind }) => kind === "auto")
    .map((task) => ({ ...task, ...progress.tasks[task.key] }));
  const answerTo = ({ key }: Task) => {
    const { answer, automatic } = progress.checkpoints[key];
    return `${answer}${automatic ? " (auto_advance)" : ""}`;
  };
  const frontMatter = stringify({
    phase: basename(phase.folder),
    plan: plan.id.split("-").at(-1),
    subsystem: phase.slug,
    tags: ["sdd"],
    requires: plan.dependsOn.map((id) => ({ phase: id, provides: `The work of plan ${id}` })),
    provides: worked.map(({ name }) => name),
    affects: [],
    "tech-stack": { added: [], patterns: [] },
    "key-files": { created, modified },
    "key-decisions": tasks.filter(({ kind }) => kind === "decision")
      .map((task) => `${task.name}: ${answerTo(task)}`),
    "requirements-completed": problems.length ? [] : plan.requirements,
    duration,
    status: problems.length ? "blocked" : "complete",
    completed: at.slice(0, 10),
  }, { lineWidth: -1 }).replace(/^completed: '(.*)'$/m, "completed: $1");

  const rows = tasks.map((task) => {
    if (task.kind !== "auto") return [task.number, task.name, answerTo(task), "-", "-"];
    const { commits, fixes } = progress.tasks[task.key];
    return [task.number, task.name, "PASS", commits.map(short).join(", "), fixes];
  });
  const reviews = worked.map(({ number, rounds }) => {
    const { commit, ...verdicts } = rounds.at(-1)!;
    const fixed = rounds.flatMap(({ checks, spec, code }) => [checks, spec, code])
      .flatMap((verdict) => verdict?.blockers ?? []).map((blocker) => blocker.split("\n")[0]);
    const notes = [
      ...[...new Set(fixed)].map((blocker) => `Raised on the way: ${blocker}`),
      ...Object.values(verdicts).flatMap(({ advisories }) => advisories)
        .map((advisory) => `Advisory: ${clip(oneLine(advisory), MAX_NOTE_CHARS)}`),
    ];
    return `Task ${number}: spec and code review passed on ${short(commit)}\n${bullets(notes)}`
      .trim();
  });
  const issues = worked.flatMap(({ number, issues }) =>
    issues.map((i) => `Task ${number}: ${oneLine(i)}`)
  );
  const shortcuts = worked.flatMap((task) =>
    describeShortcuts(task).map((shortcut) => `Task ${task.number}, ${shortcut}`)
  );
  const doubts = worked.flatMap(({ number, doubts = [] }) =>
    doubts.map((doubt) => `Task ${number}, ${doubt}`)
  );
  const files = counted(created.length, "created file");
  const commits = counted(worked.flatMap(({ commits }) => commits).length, "commit");
  return paragraphs(
    `---\n${frontMatter}---`,
    `# Phase ${phase.number}: ${phase.name} Summary`,
    `**${plan.objective || worked.map(({ name }) => name).join("; ") || `Plan ${plan.id}`}**`,
    "## Task Execution (SDD)",
    markdownTable(["Task", "Name", "Status", "Commit", "Fix Iterations"], rows),
    "**Execution mode:** Spec-Driven Dispatch (fresh agent per task, 2-stage review)",
    `**Spent:** ${describeSpent(run, plan.id)}`,
    "## Reviews",
    bullets(reviews) || "None.",
    "## Deviations",
    bullets(outside.map((path) => `${path} was changed, although no task lists it`)) || "None.",
    shortcuts.length && `## Shortcuts and Changed Checks\n\n${bullets(shortcuts)}`,
    doubts.length && `## Doubts\n\n${bullets(doubts)}`,
    "## Issues Encountered",
    bullets(issues) || "None.",
    `## Self-Check: ${problems.length ? "FAILED" : "PASSED"}`,
    bullets(problems) || `Found ${files} on disk and ${commits} in the branch.`,
  ) + "\n";
}
