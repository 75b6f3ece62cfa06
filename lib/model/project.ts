export interface Project {
  /** A real path. */
  root: string;
  /** Undefined outside git. */
  gitFolder?: string;
  /** Whether its checks, formatters and gates may run, and its config be read. */
  trusted: boolean;
}

/** One conversation with an agent, its subagents included. */
export interface Session {
  /** Undefined when the agent names none. Such calls share a session for each folder. */
  id?: string;
  /** The real path of the folder in which the person started the agent. */
  launchFolder: string;
  /** A path in what gate keeps about this session. */
  path(...parts: string[]): string;
  /** A path in what this session keeps about the project at `root`. */
  projectPath(root: string, ...parts: string[]): string;
  /** True the first time that `key` is asked for in this session. */
  once(key: string): boolean;
}

/** A project, as one session sees it. */
export interface Scope {
  session: Session;
  project: Project;
}
