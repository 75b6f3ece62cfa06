import type { Config } from "./project/config.ts";
import type { Scope } from "./project/snapshot.ts";
import type { Turn } from "./project/turn.ts";
import type { CheckStatus } from "./state/log.ts";

// What an agent says, with its own field and tool names left behind.

interface EventBase {
  /** For a subagent, the session of its parent. */
  sessionId?: string;
  /** Set when a subagent is the one acting. */
  subagentId?: string;
  /** Absolute. */
  cwd: string;
  /** Where the person started the agent, if the agent says. */
  launchFolder?: string;
  /** The payload as it came, for a project's plugins alone. */
  raw: Record<string, unknown>;
}

export interface FileEdit {
  /** Absolute. For a move, where the file ends up. */
  path: string;
  movedFrom?: string;
  deleted?: boolean;
  /** The whole new text, where the call gives it. */
  content?: string;
  /** The change, where the call gives it as replacements in the old text. */
  replacements?: { from: string; to: string; all?: boolean }[];
  /** After the call, where the agent reports it: the text before, or null for a new file. */
  original?: string | null;
}

export type ToolCall =
  & { name: string }
  & (
    | { kind: "shell"; command: string; background?: boolean }
    | { kind: "edit"; edits: FileEdit[] }
    /** Cannot change a file itself: readers, searches, and tools that steer the agent. */
    | { kind: "read" }
    | { kind: "unknown" }
  );

export interface SubagentUsage {
  model: string;
  inputTokens: number;
  outputTokens: number;
}

/** What the adapters know about the agents' settings files. */
export interface SettingsGuard {
  /** Each file that can hold or silence gate's hooks, for the user and for the project at `root`. */
  files(root: string): string[];
  /** Null is an absent file, and an undefined `after` is content that cannot be known. */
  switchesOff(path: string, before: string | null, after: string | null | undefined): boolean;
}

interface EventDetails {
  "session-start": Record<never, never>;
  /** `fromPerson` is false for a subagent's task and for a notice of finished background work. */
  "prompt": { text: string; fromPerson: boolean };
  /** Only ever from the person. */
  "force-exit": { reason: string };
  /** `canAsk`: the agent can put a question to the person, or else refuses the call itself. */
  "before-tool": { tool: ToolCall; canAsk: boolean; settingsGuard?: () => Promise<SettingsGuard> };
  /** `succeeded` is undefined where the agent does not say, or the work is still running. */
  "after-tool": { tool: ToolCall; succeeded?: boolean };
  "stop": {
    lastMessage?: string;
    /** The agent is planning, or subagents are still at work. */
    premature?: boolean;
    /** True only where the agent dependably says that no block came before this stop. */
    firstInTurn?: boolean;
    /** What the person does to bypass the gate, such as `Esc, then /force-exit "reason"`. */
    wayOut: string;
  };
  /** `readUsage` gives the subagent's totals so far, where the agent records them. */
  "subagent-stop": { subagentType: string; readUsage?: () => Promise<SubagentUsage | undefined> };
  "notification": { message: string };
  "session-end": Record<never, never>;
}

export type EventKind = keyof EventDetails;
export type HookEvent<Kind extends EventKind = EventKind> = {
  [K in Kind]: EventBase & { kind: K } & EventDetails[K];
}[Kind];

/** Gate's answer. It can only take permission away: an empty decision is no opinion. */
export interface Decision {
  /**
   * Denies a tool, holds a stop or drops a prompt, for this reason. After a tool it is a complaint
   * that the model must read.
   */
  block?: string;
  /** Before a tool, with `block`: the person may confirm the call instead. */
  ask?: boolean;
  /** For the model. Never set at a stop, where it would keep the model going. */
  context?: string;
  /** For the person alone. */
  notice?: string;
}

// Everything that judges is a gate.

export type Severity = "critical" | "warning" | "ask";
export type GateOptions = Record<string, string | number | boolean | string[]>;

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
  /** The gate itself broke, so it has not vouched for anything. */
  broken?: boolean;
}

/** An event, in one project. */
export interface HookContext<Kind extends EventKind = EventKind> extends Scope {
  event: HookEvent<Kind>;
  config: Config;
  /** Fires before the agent's own timeout. */
  signal: AbortSignal;
}

export type StopContext = HookContext<"stop"> & { turn: Turn };

export type GateContext<Kind extends EventKind, Options = GateOptions> =
  & HookContext<Kind>
  & { options: Options }
  & (Kind extends "stop" ? { turn: Turn } : unknown);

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
  /** Off for the agents that the plan runner starts. */
  reminder?: boolean;
  /** The defaults. The config can override each with a value of the same type. */
  options?: Options;
  check(context: GateContext<Kind, Options>): Finding[] | Promise<Finding[]>;
}

// A project's own checks.

export interface Check {
  /** The key that config uses, such as `test`. Checks in different folders can share it. */
  name: string;
  kind: "test" | "lint" | "typecheck" | "other";
  /** A command for `sh`. */
  run: string;
  /** Where it runs, relative to the root, which is "". */
  folder: string;
  /** Where it came from, such as `package.json` or `config`. */
  source: string;
  detected: boolean;
  /** An advisory check is reported and never blocks. */
  required: boolean;
  /** In seconds. */
  timeout: number;
  /** Checks with the same lock take turns. */
  lock?: string;
  /** Folders to put in front of PATH: absolute, or relative to the root. */
  programFolders?: string[];
  /** Added to its environment. */
  env?: Record<string, string>;
  /** A wider check that does this one's work too, such as a workspace's root script. */
  partOf?: { folder: string; run: string };
  /** Globs: it runs only when a matching file changed. */
  paths?: string[];
}

export interface CheckResult {
  check: Check;
  status: CheckStatus;
  ms: number;
  /** Why it was skipped or could not run, or whose earlier pass this is. */
  note?: string;
  /** A known pass stood in for a run. */
  reused?: boolean;
  /** What it printed, without colour codes. */
  output?: string;
  /** `output` lacks the middle of a very long one. */
  cut?: boolean;
  logFile?: string;
}
