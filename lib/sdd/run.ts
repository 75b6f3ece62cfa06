import { dirname } from "@std/path";
import type { Config } from "../model/config.ts";
import type { Scope } from "../model/project.ts";
import type { Agent } from "./agent.ts";
import { findPhase, findPlanning, type LoadedPlan, type Phase } from "./planning/phases.ts";
import { type PlanningSettings, readSettings } from "./planning/settings.ts";
import type { Progress } from "./progress.ts";

export interface Person {
  tell(text: string): void;
  /** Shows that `label` is under way, until the returned function is given the outcome. */
  begin(label: string): (outcome: string) => void;
  /** Undefined when there is nobody to ask. */
  ask(question: string): string | undefined;
}

/** A phase, with where it lies and how it is run. */
export interface PhaseSetup {
  /** The `.planning` folder. */
  planning: string;
  /** Its parent, where agents start. It may lie below the repository's root. */
  folder: string;
  phase: Phase;
  settings: PlanningSettings;
  /** The person lets gate run the commands that plans give for verifying a task. */
  mayVerify?: boolean;
}

/** One call of `gate sdd`. */
export interface Run extends Scope, PhaseSetup {
  /** As it was before any agent ran. */
  config: Config;
  agent: Agent;
  person: Person;
  /** Fires when the person interrupts. */
  signal: AbortSignal;
  /** For each agent. */
  timeoutMinutes: number;
  /** The person's answer to the question at which the last run stopped. */
  answer?: string;
}

export interface PlanRun extends Run {
  plan: LoadedPlan;
  progress: Progress;
}

/** Ends the run, with its progress stored. The message is for the person. */
export class Stopped extends Error {
  override name = "Stopped";
}

export function setUpPhase(root: string, cwd: string, wanted: string): PhaseSetup {
  const planning = findPlanning(cwd, root);
  const phase = findPhase(planning, wanted);
  return { planning, folder: dirname(planning), phase, settings: readSettings(planning) };
}
