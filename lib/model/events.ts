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

interface Surroundings {
  /** True only where a person is surely present to read the reply. */
  attended?: boolean;
  /** Shell scripts that the agent runs before each of its commands, to set their environment. */
  shellSetup?: string[];
}

interface EventDetails {
  "session-start": Record<never, never>;
  /** `fromPerson` is false for a subagent's task and for a notice of finished background work. */
  "prompt": {
    text: string;
    fromPerson: boolean;
    /** The whole prompt is `gate allow`. */
    allows?: boolean;
  };
  /** Only ever from the person. */
  "force-exit": { reason: string };
  "before-tool": {
    tool: ToolCall;
    /** The agent can put a question to the person, or else refuses the call itself. */
    canAsk: boolean;
    /** Such a question is known to reach a person, here and in this permission mode. */
    attended?: boolean;
    settingsGuard?: () => Promise<SettingsGuard>;
  };
  /** `succeeded` is undefined where the agent does not say, or the work is still running. */
  "after-tool": Surroundings & {
    tool: ToolCall;
    succeeded?: boolean;
    /** What a shell command printed, where the agent says. */
    output?: string;
  };
  "stop": Surroundings & {
    /** The model's last message. Some clients have it only in a transcript, 0.1 s after the stop. */
    readLastMessage?: () => Promise<string | undefined>;
    /** The agent is planning, or subagents are still at work. */
    premature?: boolean;
    /** True only where the agent dependably says that no block came before this stop. */
    firstInTurn?: boolean;
    /** What the person does to bypass the gate, such as `Esc, then /force-exit "reason"`. */
    wayOut: string;
  };
  /** `readUsage` gives the subagent's totals so far, where the agent records them. */
  "subagent-stop": Pick<EventDetails["stop"], "readLastMessage" | "wayOut"> & {
    subagentType: string;
    readUsage?: () => Promise<SubagentUsage | undefined>;
  };
  /** A second hook at a stop, which the agent does not wait for. A block sets it going again. */
  "wake": Record<never, never>;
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
