// What gate and the process that runs a project's code say to each other.

/** What a project's gates are asked to look at. */
export interface GateRequest {
  rootDir: string;
  mode: "full" | "changed-only";
  /** Root-relative, without ignored paths. In a full run, every file of the project. */
  files: string[];
}

export type Task =
  | { kind: "gate"; request: GateRequest; skip: string[] }
  /** Only loads the gates, to say what they are. */
  | { kind: "describe" }
  | { kind: "plugin"; input: unknown }
  | { kind: "stop-script"; input: unknown };

export interface Order {
  task: Task;
  /** Absolute. */
  modules: string[];
  /** Starts each line of a report, which sets it apart from whatever the modules print. */
  marker: string;
}

export interface Outcome {
  /** What the module says of itself. */
  about?: About;
  /** What it returned. A gate that did not apply returned nothing. */
  value?: unknown;
  error?: string;
  timedOut?: boolean;
}

export interface About {
  id?: string;
  name?: string;
  severity?: string;
  appliesTo?: string[];
  dependsOn?: string[];
}

/** Without an outcome, it says that the module's code is about to run. */
export interface Report {
  module: string;
  outcome?: Outcome;
}
