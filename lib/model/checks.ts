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

export type CheckStatus = "passed" | "failed" | "timed out" | "could not run" | "skipped";
