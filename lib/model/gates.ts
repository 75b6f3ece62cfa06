// Everything that judges is a gate.
import type { Verification } from "./checks.ts";
import type { Config, GateOptions, Severity } from "./config.ts";
import type { EventKind, HookEvent } from "./events.ts";
import type { Scope } from "./project.ts";
import type { Turn } from "./turn.ts";

export interface Finding {
  /** For the model: what is wrong and what to do. It never names a switch. */
  message?: string;
  /** For the person alone. A finding with only a notice blocks nothing. */
  notice?: string;
  /** Relative to the root. Ignore files and directives apply to findings that have one. */
  file?: string;
  line?: number;
  rule?: string;
  fix?: string;
  /** Only tells, although its gate is critical. */
  warning?: boolean;
  /** A key: the finding is raised once a session, and from then on only `afterwards` is. */
  once?: string;
  /** For the person, in place of a finding that was raised before. */
  afterwards?: string;
  /** A short form, for the log and for when a stop is let through at the cap. */
  summary?: string;
  /** How many failures it stands for. The cap on blocks looks at whether they get fewer. */
  count?: number;
  /** The agent may pause on it, and then still owes the fix. */
  isOwed?: boolean;
  /** The gate itself broke, so it has not vouched for anything. */
  broken?: boolean;
  /** What to do if the tool call goes ahead. It gives a problem to tell the person, if any. */
  beforeCall?(): Promise<string | undefined>;
}

/** An event, in one project. */
export interface HookContext<Kind extends EventKind = EventKind> extends Scope {
  event: HookEvent<Kind>;
  config: Config;
  /** Fires before the agent's own timeout. */
  signal: AbortSignal;
}

/** A turn's work in one project, with what it takes to judge it. */
export interface TurnScope extends Scope {
  config: Config;
  turn: Turn;
  signal: AbortSignal;
}

interface StopDetails {
  turn: Turn;
  /** The session changed something here, so the checks have something to judge. */
  isChanged: boolean;
  /** What the checks make of the turn. They run once, when a gate first asks. */
  verification(): Promise<Verification>;
}

export type StopContext = HookContext<"stop"> & StopDetails;

export type GateContext<Kind extends EventKind, Options = GateOptions> =
  & HookContext<Kind>
  & { options: Options }
  & (Kind extends "stop" ? StopDetails : unknown);

export interface Gate<Kind extends EventKind = EventKind, Options = GateOptions> {
  id: string;
  on: Kind;
  /** One line, for `gate gates` and `--dry-run`. */
  description: string;
  severity: Severity;
  /** Off until the config names it. */
  optIn?: boolean;
  /** Runs in untrusted repositories too, so it must run none of their code. */
  guard?: boolean;
  /** A guard whose denial even the person cannot lift for one call. */
  absolute?: boolean;
  /** Off for the agents that the plan runner starts. */
  reminder?: boolean;
  /** The defaults. The config can override each with a value of the same type. */
  options?: Options;
  check(context: GateContext<Kind, Options>): Finding[] | Promise<Finding[]>;
}

/** A finding, with what the config makes of it. */
export interface Judged extends Finding {
  gate: string;
  severity: Severity;
}
