// What a phase has taken, over all the runs that it needed, and what each of its agents said.
import { basename } from "@std/path";
import { log, totalUsage, type Usage } from "../state/log.ts";
import { appendRecord, projectStatePath, readRecords, writePrivate } from "../state/records.ts";
import { orUndefined } from "../system/files.ts";
import { maskSecrets } from "../text/mask_secrets.ts";
import { counted } from "../text/wording.ts";
import type { AgentResult } from "./agent.ts";
import type { Task } from "./planning/parse_plan.ts";
import { type PhaseInProgress, phaseStatePath } from "./progress.ts";
import { describeUsage } from "./reports/wording.ts";
import type { PlanRun } from "./run.ts";

/** An agent has one entry when it starts, so that one that is killed counts too, and one at its end. */
interface Entry extends Partial<Usage> {
  at: string;
  plan: string;
  task: number;
  step: string;
  /** 1 at an agent's start. */
  agents?: number;
  lastMessage?: string;
  error?: string;
  transcript?: string;
}

/** Notes that an agent starts, and gives what to call at its end. */
export function openAccount(run: PlanRun, task: Task, step: string) {
  enter(run, task, step, "started", { agents: 1 });
  return (result: AgentResult & Usage, printed: string): void => {
    const name = `${run.plan.id}-${task.number}-${step.replaceAll(" ", "-")}-${Date.now()}.jsonl`;
    const file = projectStatePath(run.project.root, "sdd", "transcripts", name.toLowerCase());
    const transcript = orUndefined(() => (writePrivate(file, maskSecrets(printed)), file));
    const { text: lastMessage, error } = result;
    const outcome = `${describeUsage(result)}. Transcript: ${transcript}`;
    enter(run, task, step, outcome, totalUsage([result]), { lastMessage, error, transcript });
  };
}

export function accountForChecks(run: PlanRun, task: Task, ms: number): void {
  enter(run, task, "Checks", "ended", { ms });
}

/** For one plan, or else the whole phase. */
export function describeSpent(run: PhaseInProgress, plan?: string): string {
  const entries = readRecords<Entry>(ledgerOf(run)).filter((entry) => !plan || entry.plan === plan);
  const agents = entries.filter((entry) => entry.agents).length;
  const silent = agents - entries.filter((entry) => entry.inputTokens).length;
  const gap = silent > 0 ? `, and whatever ${counted(silent, "run")} did not report` : "";
  return `${counted(agents, "agent run")}, ${describeUsage(totalUsage(entries))}${gap}`;
}

/** Undefined before the phase's first agent. */
export function describeTotals(run: PhaseInProgress): string | undefined {
  if (!readRecords(ledgerOf(run)).length) return undefined;
  return `Phase ${run.phase.number} in all: ${describeSpent(run)}\n` +
    `Last messages and transcripts: ${ledgerOf(run)}`;
}

function enter(
  run: PlanRun,
  task: Task,
  step: string,
  outcome: string,
  spent: Partial<Usage> & Pick<Entry, "agents">,
  said?: Pick<Entry, "lastMessage" | "error" | "transcript">,
): void {
  const { project, phase, plan } = run;
  const about = { at: new Date().toISOString(), plan: plan.id, task: task.number, step };
  appendRecord(ledgerOf(run), { ...about, ...spent, ...said } satisfies Entry);
  const message = `${plan.id}, task ${task.number}, ${step}: ${outcome}`;
  log({ type: "sdd", phase: basename(phase.folder), ...spent, message, project: project.root });
}

function ledgerOf(run: PhaseInProgress): string {
  return phaseStatePath(run, "agents.jsonl");
}
