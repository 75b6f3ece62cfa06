// Which way a tool's setting or argument points, in the words that most tools share.

/** A key whose number must be reached: `fail_under`, `thresholds.lines`, `--cov-fail-under`. */
export const MINIMUM =
  /threshold|fail.?under|minimum|min.?cov|\b(lines|branches|functions|statements|target|level)$/i;
/** A key whose number must not be passed: `--max-warnings`. */
export const MAXIMUM = /max.?(warnings|issues|errors)/i;

/** A key that takes things out of a check, or lets them through. */
export const EXEMPTING =
  /ignore|exclude|skip(?!LibCheck)|disable|deselect|omit|suppress|norecurse|NoWarn|NotAsErrors|passWithNoTests|noCheck|exit.?zero|script-shell/i;
/** A key that lists what a check looks at, or the rules that it applies. */
export const SELECTING =
  /(select|enable|extends|include|files|spec|testMatch|testRegex|testpaths|testNamePattern|grep)$/i;
/** A key whose value switches a rule or a whole check on or off. */
export const SWITCH =
  /strict|rules|lint|enabled|recommended|check|report[A-Z]|AsErrors|disallow|warn_|\bno[A-Z]\w+$|\//i;

/** The values of a switch, from the loosest. */
export const LEVELS = [
  ["off", "false", "0", "allow", "ignore", "none"],
  ["warn", "warning", "info", "basic", "1"],
  ["error", "deny", "forbid", "strict", "true", "2"],
];

/** An argument with which a test runner runs only some tests. */
export const NARROWING_FLAG =
  /^(-[kmtg]|-run|-skip|-short|--(f?grep|filter|tag|test-?(name|skip|only)[\w-]*|lf|changed))$/i;
/** An argument with which a tool fails on more. */
export const STRICT_FLAG = /^(-D|--(deny[\w-]*|strict|error-on-warnings|check-coverage))$/;

/** The files that tell a CI service what to run. */
export const CI_FILE =
  /^\.(github|gitea|forgejo)\/workflows\/.*\.ya?ml$|^(\.gitlab-ci|\.circleci\/config|\.travis|azure-pipelines|bitbucket-pipelines|\.buildkite\/[^/]+)\.ya?ml$/;
/** The keys of a CI step that hold commands, and the one that names a ready-made step. */
export const CI_COMMAND_KEYS = ["run", "script", "command", "commands", "bash"];
export const CI_ACTION_KEY = "uses";
/** With one of these, a CI step or job cannot fail the build. */
export const CI_SOFTENERS: Record<string, string> = {
  "continue-on-error": "true",
  continueOnError: "true",
  allow_failure: "true",
  soft_fail: "true",
  if: "false",
  when: "manual",
};
