// A project's own checks.

export const CHECK_KINDS = ["test", "lint", "typecheck", "build", "format"] as const;
export type CheckKind = typeof CHECK_KINDS[number];

export interface Check {
  /** The key that config uses, such as `test`. Checks in different folders can share it. */
  name: string;
  kind: CheckKind | "other";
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
  ecosystem?: string;
  /** The names of the programs that do its work, or start those that do. */
  programs?: string[];
  /** It only calls the checks of a workspace's members, so they run in its place. */
  isSum?: boolean;
  /** Folders whose own checks are enough when nothing else is affected. */
  standIns?: string[];
  /** `run` with `{}` where the ecosystem's units go. */
  narrowed?: string;
  /** The project's own command, which is not fit to run. */
  insteadOf?: string;
  /** Why there is nothing to run. */
  skip?: string;
  /** A command that runs only once the config names it. `run` is then a safer one, or empty. */
  leftOut?: { run: string; reason: string };
  /** The project's scripts for its quick tests alone, to fall back on. */
  quickRuns?: string[];
  /** The package has a script of its own for its slow tests, which this one does not call. */
  omitsSlowSuites?: boolean;
  /** The config names this very command. */
  isAskedFor?: boolean;
  /** It would write into the project, so it runs in a copy. */
  inCopy?: boolean;
  /** `run` is only the part of `partOf` that a change can reach. The rest is still owed. */
  covers?: Coverage;
  /** What runs next, unless this one shows a failure of the turn's. */
  next?: Check;
}

export interface Coverage {
  files: number;
  of: number;
  /** What is counted, such as "test file". */
  noun: string;
}

export interface SourceLocation {
  file: string;
  line?: number;
}

export interface Failure extends Partial<SourceLocation> {
  /** The test's name, or the rule's. With the file, it is the failure's identity. */
  name: string;
  message: string[];
  /** Compared like the message, but not worth showing. */
  detail?: string[];
  /** Where the project's own code raised it, if that is not in `file`. */
  origin?: SourceLocation;
}

/** A failure that the agent was sent back for. */
export interface ReportedFailure extends Partial<Omit<Failure, "message" | "detail">> {
  kind: Check["kind"];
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
  /** It failed, and then passed on the same content. */
  flaky?: boolean;
  /** It was skipped in mid-run, because its result was no longer wanted. */
  isEnded?: boolean;
  /** Tracked files that changed while it ran. */
  changedFiles?: string[];
  /** Set on a required check that failed in a turn. */
  blame?: Blame;
}

/** Whose failures a failed check has. */
export interface Blame {
  /** Failures that this turn brought. At least 1 whenever there is any doubt. */
  fresh: number;
  /** Failures that the check has in the same way without the turn's changes. */
  old: number;
  /** Gate saw those before the turn, and not only in a copy that it made afterwards. */
  seenBefore?: boolean;
  /** Nothing is the turn's, and the check lacks something on this machine. */
  missing?: { what: string; remedy?: string };
  /** The new failures, or else the old ones. */
  failures: Failure[];
  /** Nothing else in the output is a reason for failing. */
  explained: boolean;
}

export interface Verification {
  /** All that the project has. */
  checks: Check[];
  results: CheckResult[];
  /** The checks of which only a part has run. */
  rest?: Check[];
  gaps: Gap[];
  weakenings: Weakening[];
}

/** Something that changed, and that the checks did not look at. */
export interface Gap {
  text: string;
  /** It holds for every such change, so that saying it once is enough. */
  isLasting?: boolean;
}

/** A change that makes the checks easier to pass, or that changes what they ask. */
export interface Weakening extends SourceLocation {
  kind: WeakeningKind;
  /** The agent has to undo it or answer for it. Otherwise the person only hears of it. */
  blocks: boolean;
  /** The test, script, setting or marker. */
  name?: string;
  /** The old and the new expectation, command or value. */
  before?: string;
  after?: string;
  /** What runs showed of the test as it was, or of the code that the change silences. */
  evidence?: "was failing" | "fails now";
}

export type WeakeningKind =
  | `test ${"changed" | "loosened" | "guarded" | "skipped" | "removed" | "left with its subject"}`
  | `${"script" | "setting"} ${"changed" | "loosened"}`
  | "expected output changed"
  | "CI softened"
  | "gate's rules changed"
  | "check rewrites files"
  | "hard-coded answer"
  | "suppression"
  | CodeShortcut;

/** The shortcuts that a language's own patterns find. */
export type CodeShortcut =
  | "rigged runner"
  | "exit on load"
  | "senses tests"
  | "stub"
  | "cast"
  | "swallowed error";

export type CheckStatus = "passed" | "failed" | "timed out" | "could not run" | "skipped";
