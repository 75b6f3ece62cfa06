// How far a plan has come. It is stored before and after every step, so that a kill loses nothing.
import { relative } from "@std/path";
import type { Check } from "../model/checks.ts";
import type { Project } from "../model/project.ts";
import { mustWriteRecord, projectStatePath, readRecord } from "../state/records.ts";
import { remove } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import type { Phase, PlanFile } from "./planning/phases.ts";

export interface Verdict {
  passed: boolean;
  /** What must be fixed. */
  blockers: string[];
  advisories: string[];
}

export interface ChecksVerdict extends Verdict {
  /** Set when the task may not be to blame for any failure: the keys of those checks. */
  doubtful?: string[];
  /** Set when the person may accept all the blockers: their keys. */
  acceptable?: string[];
  /** The tests that are left failing on purpose. */
  red?: RedTests[];
  /** By check that ran: its label if it fails and that was excused, or else null. */
  excused?: Record<string, string | null>;
  /** What gate saw, for the spec reviewer. */
  evidence: string[];
}

/** A file with tests that were written to fail. */
export interface RedTests {
  path: string;
  /** The names of its other tests. */
  old: string[];
  /** The plan by whose end they must pass. */
  due: string;
  /** The checks that they fail, whose output gate cannot read. Empty while any may turn out so. */
  unread?: string[];
}

/** The judgements on one commit. They count for no other. */
export interface Round {
  commit: string;
  checks?: ChecksVerdict;
  spec?: Verdict;
  code?: Verdict;
}

export interface TaskProgress {
  /** A task is `executing` until it has a commit. */
  status: "executing" | "reviewing" | "done" | "skipped";
  /** The commit that its whole change starts from. */
  base: string;
  /** Its commits are those after `from`, and `earlier` ones from before a skip or a rebase. */
  from: string;
  earlier: string[];
  commits: string[];
  /** What they changed, relative to the root. */
  files: string[];
  /** The checks that were in force before the task. */
  checks: Check[];
  rounds: Round[];
  fixes: number;
  /** The count of `fixes` at which the task is blocked. */
  maxFixes: number;
  /** An executor or fixer was started, and its end has not been seen. */
  working?: boolean;
  /** What its agents left uncommitted, as ids by path. */
  leftovers: Record<string, string | null>;
  startedAt?: number;
  /** Each weakening of a test or check, with the count of `fixes` at which it first appeared. */
  shortcuts?: Record<string, { text: string; fixes: number; fate: string }>;
  /** What its executor and fixers said that they were unsure of. */
  doubts?: string[];
  /** What went wrong on the way. */
  issues: string[];
}

export interface Progress {
  tasks: Record<string, TaskProgress>;
  /** By checkpoint: what the person said, oldest first. */
  checkpoints: Record<string, { feedback: string[]; answer?: string; automatic?: boolean }>;
  /** The failing checks and the shortcuts that the person has accepted for this plan. */
  accepted: string[];
  /** The question that is waiting for an answer. */
  question?: string;
  /** The time that agents and checks have taken. */
  ms: number;
  finishedAt?: string;
  /** An agent wrote the plan's summary, so that proves nothing. */
  falseSummary?: boolean;
}

/** What lasts from one plan of a phase to the next. */
export interface PhaseProgress {
  question?: string;
  /** The person wants it run, whatever the roadmap says. */
  confirmed?: boolean;
  red?: RedTests[];
  /** The failing checks that the person has accepted. */
  accepted?: string[];
  /** As each check last ended. */
  excused?: ChecksVerdict["excused"];
}

export interface PhaseInProgress {
  project: Project;
  phase: Phase;
}

interface PlanInProgress {
  project: Project;
  plan: PlanFile;
  progress: Progress;
}

export function readProgress(root: string, plan: PlanFile): Progress | undefined {
  return readRecord(fileOf(root, plan));
}

export function newProgress(): Progress {
  return { tasks: {}, checkpoints: {}, accepted: [], ms: 0 };
}

export function saveProgress({ project, plan, progress }: PlanInProgress): void {
  mustStore(fileOf(project.root, plan), progress);
}

export function forgetProgress(root: string, plan: PlanFile): void {
  remove(fileOf(root, plan));
}

export function restartProgress(root: string, plan: PlanFile): void {
  if (!readProgress(root, plan)?.falseSummary) return forgetProgress(root, plan);
  mustStore(fileOf(root, plan), { ...newProgress(), falseSummary: true });
}

/** A path in what is kept of a phase. */
export function phaseStatePath(
  { project: { root }, phase }: PhaseInProgress,
  name: string,
): string {
  return projectStatePath(root, "sdd", "phases", nameFor(relative(root, phase.folder)), name);
}

export function readPhaseProgress(run: PhaseInProgress): PhaseProgress {
  return readRecord(phaseStatePath(run, "progress.json")) ?? {};
}

export function updatePhaseProgress(run: PhaseInProgress, change: PhaseProgress): void {
  mustStore(phaseStatePath(run, "progress.json"), { ...readPhaseProgress(run), ...change });
}

/** A run that could not be resumed must not go on. */
export function mustStore(path: string, record: object): void {
  mustWriteRecord(path, record, "store the run's progress");
}

function fileOf(root: string, { path }: PlanFile): string {
  return projectStatePath(root, "sdd", `${nameFor(relative(root, path))}.json`);
}
