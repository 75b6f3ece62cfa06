import type { Decision, EventKind, FileEdit, SubagentUsage } from "../model/events.ts";
import type { Fields } from "../text/fields.ts";

/** One call of `gate hook`. */
export interface Call {
  /** The agent's name for the event. */
  name: string;
  kind: EventKind;
  raw: Fields;
  dryRun: boolean;
}

/** What a payload says. Any of it can be missing. */
export interface Facts {
  sessionId?: string;
  subagentId?: string;
  /** It or `launchFolder` may be all that is known of where the agent is. */
  cwd?: string;
  launchFolder?: string;
  /** Tells this event from others of its kind, and is the same wherever it is delivered. */
  stamp?: unknown;
  toolName?: string;
  toolInput?: unknown;
  /** The text before an edit, or null for a new file. */
  original?: string | null;
  succeeded?: boolean;
  /** A prompt, a notification, the reason of a force exit, or the last message before a stop. */
  text?: string;
  /** The prompt is the client's own notice. */
  automatic?: boolean;
  premature?: boolean;
  firstInTurn?: boolean;
  subagentType?: string;
  readUsage?: () => Promise<SubagentUsage | undefined>;
}

/** Paths may be relative. */
export type ToolAction =
  | { kind: "shell"; command: string; background?: boolean }
  | { kind: "edit"; edits: FileEdit[] };

export interface Agent {
  title: string;
  /** The events that gate registers for, by the agent's names. */
  events: Record<string, EventKind>;
  /** The tools that run commands or edit files. Each gives undefined for input that it can't use. */
  actions: Record<string, (input: Fields) => ToolAction | undefined>;
  /** The tools that change no file themselves, as alternatives of a regular expression. */
  readers: string;
  canAsk?: boolean;
  /** The events on which the client drops text for the model. It waits for a later one. */
  dropsContextOn?: string[];
  /** How the person gets to the prompt while the agent is blocked. */
  interrupt: string;
  /** Undefined when the call is not what its name suggests, such as a stop that was an abort. */
  read(call: Call): Facts | undefined;
  /** `call` is undefined when gate could not tell the event. */
  reply(decision: Decision, call?: Call): string;
  /** Undefined for an agent that runs the hooks in another's settings. */
  setup?: Setup;
}

/** A path in the agent's own folder, and one in a project. */
export interface Places<T = string> {
  user: T;
  project: T;
}

export interface Hook {
  kind: EventKind;
  command: string;
  seconds: number;
  /** For tool events: a regular expression for every tool but the readers. */
  matcher?: string;
}

/** Where and how gate is registered with an agent. */
export interface Setup {
  folder(): string;
  /** The agent is present if its folder is, or one of these is on PATH. */
  programs: string[];
  file: Places;
  /** The keys that the file needs beside `hooks`. */
  preamble?: Fields;
  /** What the client takes beyond strict JSON. */
  tolerates?: { comments?: boolean; byteOrderMark?: boolean };
  /** Readers that gate must see all the same. */
  watched?: string[];
  /** Cursor appends a here-document to the command, which must then be one compound command. */
  runByCursor?: boolean;
  /** One item of an event's list. */
  entry(hook: Hook): Fields;
  forceExitCommand?: { file: Places; text: string };
  /** What only the person can do before the hooks run. */
  personalStep?: string;
  /** Other files whose settings can silence the hooks. */
  otherFiles?: Places<string[]>;
  /** The settings in one file that keep gate's hooks from running, as the file spells them. */
  silencers?(settings: Fields): string[];
  /** Why the client would ignore a whole file that is valid JSON. */
  faults?(settings: Fields): string[];
  /** Whether the person has approved the hook at this position in `file`. */
  approved?(position: { file: string; event: string; indexes: number[] }, toml: Fields): boolean;
  /** For `gate doctor`: the shell tool, and the variable that names the launch folder. */
  sample: { shellTool: string; launchVariable?: string };
}

export type RegistrableAgent = Agent & { id: string; setup: Setup };
