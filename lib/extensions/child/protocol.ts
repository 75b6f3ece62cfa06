// What gate and the process that runs a project's code say to each other.

/** What a project's gates are asked to look at. */
export interface GateRequest {
  rootDir: string;
  mode: "full" | "changed-only";
  /** Root-relative, without ignored paths. In a full run, every file of the project. */
  files: string[];
}

export type ChildTask =
  | { kind: "gate"; request: GateRequest; skip: string[] }
  /** Only loads the gates, to say what they are. */
  | { kind: "describe" }
  | { kind: "plugin"; input: unknown }
  | { kind: "stop-script"; input: unknown };

export interface ChildOrder {
  task: ChildTask;
  /** From the child's working folder. */
  modules: string[];
  /** Starts each line of a report, which sets it apart from whatever the modules print. */
  marker: string;
}

export interface ModuleResult {
  /** What the module says of itself. */
  about?: ModuleInfo;
  /** What it returned. A gate that did not apply returned nothing. */
  value?: unknown;
  error?: string;
  timedOut?: boolean;
}

export interface ModuleInfo {
  id?: string;
  name?: string;
  severity?: string;
  appliesTo?: string[];
  dependsOn?: string[];
}

/** A report without an outcome says that the module's code is about to run. */
export interface ChildReport {
  module: string;
  outcome?: ModuleResult;
}
