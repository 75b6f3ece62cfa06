export interface CheckSetting {
  /** Undefined keeps the detected command. */
  run?: string;
  required?: boolean;
  /** In seconds. */
  timeout?: number;
  /** Globs: the check runs only when a matching file changed. */
  paths?: string[];
}

export interface GateSetting {
  enabled: boolean;
  severity?: Severity;
  options?: GateOptions;
}

/** The user's and the project's files, merged over the defaults. */
export interface FormatCommand {
  run: string[];
  /** It changes more than layout, as a fixer does. */
  rewrites?: boolean;
}

export interface Config {
  checks: Record<string, CheckSetting | false>;
  /** In seconds, for a check that names none. No file sets it. */
  defaultTimeout: number;
  stop: {
    maxBlocks: number;
    oldFailures: "once" | "block";
    pause?: boolean;
    wait?: "related" | "all";
    runAhead?: boolean;
  };
  format: {
    when: "edit" | "stop" | "never";
    /** In seconds. */
    timeout: number;
    /** By glob: a built-in formatter's name, a command that filters stdin, or none. */
    use: Record<string, string | FormatCommand | false>;
  };
  gates: Record<string, GateSetting>;
  /** By file suffix: the command that runs a project gate in another language. */
  runners: Record<string, string>;
  /** `timeout` is in milliseconds. */
  stopScripts: { name?: string; script: string; timeout?: number; enabled?: boolean }[];
  notify: boolean;
  telemetry: { enabled: boolean; path?: string };
  memory: { enabled: boolean; honcho?: { url: string; workspace?: string; apiKey?: string } };
  /** The files that were applied. */
  sources: string[];
  /** What is wrong with the files that were not. */
  problems: string[];
}

/** What the config needs to know of a built-in gate. */
export interface ConfigurableGate {
  id: string;
  options?: GateOptions;
}

export type Severity = "critical" | "warning" | "ask";
export type GateOptions = Record<string, string | number | boolean | string[]>;
