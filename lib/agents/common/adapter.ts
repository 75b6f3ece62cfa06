import type { Decision, EventKind, FileEdit } from "../../model/events.ts";
import type { Fields } from "../../text/fields.ts";

/** One call of `gate hook`. */
export interface HookCall {
  /** The agent's name for the event. */
  name: string;
  kind: EventKind;
  raw: Fields;
  dryRun: boolean;
  /** The hook is that of gate's plugin, whose commands have its name in front. */
  viaPlugin?: boolean;
}

/** What a payload says, in the terms of `HookEvent`. Any of it can be missing. */
export interface PayloadFacts {
  sessionId?: string;
  subagentId?: string;
  cwd?: string;
  launchFolder?: string;
  /** Tells this event from others of its kind, and is the same wherever it is delivered. */
  stamp?: unknown;
  toolName?: string;
  toolInput?: unknown;
  /** The text before an edit, or null for a new file. */
  original?: string | null;
  succeeded?: boolean;
  output?: string;
  /** A prompt, a notification, the reason of a force exit, or the last message before a stop. */
  text?: string;
  /** The prompt is the client's own notice. */
  automatic?: boolean;
  premature?: boolean;
  firstInTurn?: boolean;
  attended?: boolean;
  shellSetup?: string[];
  /** Set only where that was measured on the real client. */
  questionsReachPerson?: boolean;
  subagentType?: string;
  /** The file in which the client records what the model answered. */
  transcript?: string;
}

/** What a tool call does. Its paths may be relative. */
export type ToolAction =
  | { kind: "shell"; command: string; background?: boolean }
  | { kind: "edit"; edits: FileEdit[] };

/** One answer of the model, in a transcript. Of those that share an id, the last is final. */
export interface ModelAnswer {
  id: unknown;
  model: unknown;
  /** Token counts to be summed, those of the cache included. */
  input: unknown[];
  output: unknown;
}

/** Translates between one agent's hooks and gate's events. */
export interface Adapter {
  title: string;
  /** The events that gate registers for, by the agent's names. */
  events: Record<string, EventKind>;
  /** The shell tool, then others that run or edit. Each gives undefined for unusable input. */
  actions: Record<string, (input: Fields) => ToolAction | undefined>;
  /** The fields of a shell tool's input that can name the folder in which it runs. */
  folderFields?: string[];
  /** The tools that change no file themselves, as alternatives of a regular expression. */
  readers: string;
  /** The variable in which the client names the folder where it was started. */
  launchVariable?: string;
  /** The client sets this variable in a sandbox where the state folder cannot be written. */
  sandboxVariable?: string;
  canAsk?: boolean;
  /** A block after a tool leaves the tool's result in place. Other agents get it as context. */
  blockKeepsResult?: boolean;
  /** The events on which the client drops text for the model, which then waits for a later one. */
  dropsContextOn?: string[];
  /** How the person gets to the prompt while the agent is blocked. */
  interrupt: string;
  /** Undefined when the call is not what its name suggests, such as a stop that was an abort. */
  read(call: HookCall): PayloadFacts | undefined;
  /** `call` is undefined when gate could not tell the event. */
  reply(decision: Decision, call?: HookCall): string;
  /** The subagent's answer that a line of the transcript records, if any. */
  answerIn?(line: Fields, subagentId?: string): ModelAnswer | undefined;
  /** The main agent's message that a line of the transcript records, where no payload has it. */
  messageIn?(line: Fields): string | undefined;
  /** Whether the client has yet to write the transcript up to this call. */
  lags?(transcript: string, call: HookCall): boolean;
}
