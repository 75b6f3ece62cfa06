import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { TOOLS } from "../../catalog/tools/mod.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import { stepsOfCheck } from "../../scripts/resolve.ts";
import { rootFolder } from "../../system/folder.ts";
import { clip } from "../../text/wording.ts";
import { readFailures } from "../report/read_failures.ts";

/** What a tool says about its own absence comes last, with only a package manager's lines after. */
const ENDING_CHARS = 3000;
/** A workspace's runner puts the package and the script in front of each line. */
const SHELL = String.raw`^(?:\S+(?: \S+)?: )?(?:\S*/)?(?:ba|da|z)?sh: (?:line )?(?:\d+: )?`;

/** Said by a shell that was given the command itself. One that runs a script names the script. */
const SHELL_CANNOT_START = [
  new RegExp(String.raw`${SHELL}(\S+): (?:(?:command )?not found|No such file)`, "m"),
  new RegExp(String.raw`${SHELL}\S+: (?:Permission denied|\S+ bad interpreter).*`, "m"),
  /^\S*env: ['‘]?([^\s'’]+)['’]?: (?:No such file|[Cc]ommand not found)/m,
  /^(\S+): command not found$/m,
];
/** Wrappers that exit with a code of their own still report the shell's. */
const REPORTED_127 = /(?:\] Error|exit code|exited with code|exited \(?) ?127\b/;

/** Tells a check that failed from one that never got as far as looking at the code. */
export function classifyExit(
  code: number,
  output: string,
  root: string,
  check: Check,
): Pick<CheckResult, "status" | "note"> {
  const ending = output.slice(-ENDING_CHARS);
  const idle = TOOLS.find(({ foundNothing }) => foundNothing?.test(ending));
  if (idle && !readFailures(output, root, check).failures.length) {
    return { status: "skipped", note: "it found nothing to check" };
  }
  if (ECOSYSTEMS.some((each) => each.lacksInstall?.(output, rootFolder(root).at(check.folder)))) {
    return { status: "could not run", note: "its dependencies are not installed" };
  }
  const isReported = code === 127 || REPORTED_127.test(ending);
  // Some wrappers hide the shell's code, so its word also counts for a program that the check names.
  const programs = stepsOfCheck(check, rootFolder(root)).map(({ args }) => args[0]);
  const fromShell = SHELL_CANNOT_START.map((pattern) => ending.match(pattern)).find((match) =>
    match && (isReported || !match[1] || programs.includes(match[1]))
  );
  const fromTool = TOOLS.flatMap(({ cannotStart = [] }) => cannotStart).map((pattern) =>
    ending.match(pattern)
  ).find(Boolean);
  const [line, program] = fromShell ?? fromTool ?? [];
  // A failing test may print any of this itself.
  if (line && !readFailures(output, root, check).failures.length) {
    return {
      status: "could not run",
      note: program ? `${program} was not found` : clip(line, 160),
    };
  }
  return { status: "failed", note: output.trim() ? undefined : `exit code ${code}, no output` };
}

/** Failures that a check printed before its time ran out are failures all the same. */
export function classifyTimeout(
  output: string,
  root: string,
  check: Check,
): Pick<CheckResult, "status" | "note"> {
  const hasFailed = readFailures(output, root, check).failures.length > 0;
  return hasFailed
    ? { status: "failed", note: "and then ran out of time" }
    : { status: "timed out" };
}
