import type { Check } from "./checks.ts";

/** The content of a working tree as git sees it: a commit, and the files that differ from it. */
export interface Tree {
  /** Null before the first commit. */
  head: string | null;
  files: DirtyFile[];
}

/**
 * An id is `mode:blob` with git's own blob name, so it can be compared with a commit's. A file too
 * large to hash has `stat:size:time`, and one that is absent has null.
 */
export interface DirtyFile {
  path: string;
  id: string | null;
  /** Its id in `head`. */
  base: string | null;
}

export interface Change {
  /** Relative to the project's root. */
  path: string;
  status: "added" | "modified" | "deleted";
  /** Its id before the change, where a tree says. */
  from?: string | null;
}

/** A tool call appears when gate lets it start, and again when it has finished. */
export interface ToolUse {
  at: number;
  phase: "started" | "finished";
  tool: string;
  kind: "shell" | "edit" | "read" | "unknown";
  cwd: string;
  /** The id of the subagent that made the call. */
  subagent?: string;
  command?: string;
  /** `command` holds only the start of a very long one. */
  cut?: boolean;
  background?: boolean;
  /** The absolute paths that an edit names. */
  files?: string[];
  /** When an edit starts: the time that each of its files had, or 0 for one that is absent. */
  found?: number[];
  /** Set on a finished shell command only where the agent reports its exit status. */
  succeeded?: boolean;
}

/**
 * Whose change a file's is. `incoming` came from existing commits, by a pull, merge or switch.
 * `other` is the person's or another session's. `unknown` may be anyone's, or a program's.
 */
export type Author = "agent" | "incoming" | "other" | "unknown";

export interface TurnChange extends Change {
  by: Author;
}

/** What a turn did to one project. */
export interface Turn {
  /** The tree that the turn started from. Undefined outside git and with no snapshot. */
  baseline?: Tree;
  /** The tree now. Undefined outside git, and when git fails. */
  tree?: Tree;
  /**
   * Complete only where there is a `baseline`. Otherwise it holds the uncommitted files or,
   * outside git, those that edit tools named.
   */
  changes: TurnChange[];
  /** Files that it changed although git ignores or skips them. What they held before is not known. */
  unseen?: string[];
  /** It stands for a whole branch, so any ignored file but the machine's settings may be its work. */
  isBranch?: boolean;
  /** The checks that were in force at the person's prompt. */
  pinnedChecks?: Check[];
  /** The session's tool calls in this turn, in any project. */
  tools: ToolUse[];
}
