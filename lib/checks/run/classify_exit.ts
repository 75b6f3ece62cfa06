import { join } from "@std/path";
import type { Check, CheckResult } from "../../model/checks.ts";
import { exists, foldersUp, orUndefined, readText } from "../../system/files.ts";
import { clip } from "../../text/wording.ts";
import { readFailures } from "../failures/mod.ts";

/** What a tool says about its own absence comes last, with only a package manager's lines after. */
const ENDING_CHARS = 3000;
const NO_TESTS_COLLECTED = 5;

/** Said by a shell that was given the command itself. One that runs a script names the script. */
const MISSING_PROGRAM = [
  /^(?:\S*\/)?(?:ba|da|z)?sh: (?:line )?(?:\d+: )?(\S+): (?:(?:command )?not found|No such file)/m,
  /^(?:g?make(?:\[\d+\])?|\S*env): ['‘]?([^\s'’]+)['’]?: (?:No such file|[Cc]ommand not found)/m,
  /^(?:bun: )?command not found: (\S+)$/m,
  /^(\S+): command not found$/m,
];
/** Wrappers that exit with a code of their own still report the shell's. */
const REPORTED_127 = /(?:\] Error|exit code|exited with code|exited \(?) ?127\b/;

/** Each gives its own line as the reason. */
const CANNOT_START = [
  /^(?:\S*\/)?(?:ba|da|z)?sh: (?:line )?(?:\d+: )?\S+: (?:Permission denied|\S+ bad interpreter).*/m,
  /^\S*python[\d.]*: No module named (?:pytest|mypy|ruff|pyright|flake8|pylint|tox|nox)$/m,
  /^error: (?:no such command: |Failed to spawn: |No interpreter found).*/m,
  /^error: (?:toolchain '|'cargo-\w+' |override toolchain ').*is not installed.*/m,
  /^go: .*requires go >= .*GOTOOLCHAIN=.*/m,
  /^npm (?:error|ERR!) npx canceled due to missing packages.*/m,
  /Network access disabled by the environment/,
  /Couldn't find the node_modules state file|The project in .* doesn't seem to have been installed/,
  /^(?:Error: |ERROR: |The )JAVA_HOME .*not (?:set|defined).*/m,
  /Cannot access \S+ \S+ in offline mode|Could not transfer artifact \S+/,
];

/** Tells a check that failed from one that never got as far as looking at the code. */
export function classifyExit(
  code: number,
  output: string,
  root: string,
  check: Check,
): Pick<CheckResult, "status" | "note"> {
  const ending = output.slice(-ENDING_CHARS);
  if (code === NO_TESTS_COLLECTED && /^(?:=+ )?(?:no tests ran|\d+ deselected)\b/m.test(ending)) {
    return { status: "skipped", note: "pytest collected no tests" };
  }
  if (lacksDependencies(output, root, check)) {
    return { status: "could not run", note: "its dependencies are not installed" };
  }
  const firstMatch = (patterns: RegExp[]) => patterns.map((p) => ending.match(p)).find(Boolean);
  const program = (code === 127 || REPORTED_127.test(ending)) && firstMatch(MISSING_PROGRAM)?.[1];
  const note = program ? `${program} was not found` : firstMatch(CANNOT_START)?.[0];
  // A failing test may print any of this itself.
  if (note && !readFailures(output, root, check).failures.length) {
    return { status: "could not run", note: clip(note, 160) };
  }
  return { status: "failed", note: output.trim() ? undefined : `exit code ${code}, no output` };
}

/** Nothing is installed, and what could not be loaded is a package that the project declares. */
function lacksDependencies(output: string, root: string, { folder }: Check): boolean {
  const [, name] = output.match(/Cannot find (?:module|package) ['"]((?:@[\w.-]+\/)?[\w.-]+)/) ??
    [];
  const folders = foldersUp(join(root, folder), root);
  if (!name || folders.some((each) => exists(join(each, "node_modules")))) return false;
  return folders.some((each) => {
    const manifest = orUndefined(() => JSON.parse(readText(join(each, "package.json")) ?? ""));
    return Object.hasOwn({ ...manifest?.dependencies, ...manifest?.devDependencies }, name);
  });
}
