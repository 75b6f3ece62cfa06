import type { Command } from "unbash";

/** One program or builtin that a shell text may run. Any text in it can hold `UNKNOWN`. */
export interface SimpleCommand {
  /** Expanded, and without wrappers such as `env` or `timeout`. Empty for a bare redirect. */
  args: string[];
  /** Absolute; undefined when it cannot be known. */
  folder?: string;
  /** The variables that the text itself sets for it. */
  env: Record<string, string>;
  /** The text on its stdin; undefined when nothing is fed in. */
  input?: string;
  /** The files that its redirects write. */
  redirects: { path?: string; append: boolean; content: string }[];
  /** If the whole text succeeded, then this command ran and succeeded. */
  decidesStatus: boolean;
  /** It runs only if a condition holds, or only if something else fails. */
  isConditional?: boolean;
  /** The command of the outermost text that led to it. */
  typed?: Command;
}

export interface Script {
  /** In the order in which they would run, whichever way each condition turns out. */
  commands: SimpleCommand[];
  /** False when part of the text did not parse, or was not followed. */
  complete: boolean;
}

export type Invocation = Pick<SimpleCommand, "args" | "folder" | "env">;

/** What a command would print after the `earlier` ones have run, or `UNKNOWN`. */
export type Ask = (question: Invocation, earlier: readonly SimpleCommand[]) => string;
