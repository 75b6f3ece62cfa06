import { join, relative, resolve, toFileUrl } from "@std/path";
import type { Check } from "../../model/checks.ts";
import { exists, foldersUp } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { expandScript, stepsOf } from "./_expand_script.ts";
import type { Failure, Invocation, Reader } from "./_reader.ts";
import { RUNS_EVERY_PACKAGE, splitWorkspaces } from "./_split_workspaces.ts";
import { biome } from "./biome.ts";
import { cargoBuild, cargoTest } from "./cargo.ts";
import { denoCheck, denoLint, denoTest } from "./deno.ts";
import { eslint } from "./eslint.ts";
import { goTest, goVet } from "./go.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { mocha } from "./mocha.ts";
import { mypy } from "./mypy.ts";
import { nodeSpec, nodeTap } from "./node_test.ts";
import { pytest } from "./pytest.ts";
import { ruff } from "./ruff.ts";
import { tsc } from "./tsc.ts";
import { vitest } from "./vitest.ts";

export type { Failure };

/** Errors that keep tests from running come before those of tests. */
const READERS: Reader[] = [
  tsc,
  denoCheck,
  mypy,
  goVet,
  cargoBuild,
  eslint,
  biome,
  denoLint,
  ruff,
  vitest,
  jest,
  nodeTap,
  nodeSpec,
  mocha,
  denoTest,
  pytest,
  goTest,
  cargoTest,
  maven,
];

const MAX_LINE_CHARS = 1000;
const MAX_LINES = 50_000;
const BAIL_FLAG =
  / (?:--bail|--exitfirst|--maxfail|--?fail-?fast|--stopBuildOnErrors)\b|\b(?:mocha|jest)\b.* -b\b/;

/** These run scripts, and a script may be named after one of the tools that it runs. */
const RUNS_SCRIPTS =
  /\b(?:run-[sp]|npm-run-all|concurrently|turbo|nx|lerna|tox|nox|make|just|(?:npm|pnpm|yarn) .*\brun) /;

export interface Reading {
  /** Their files are relative to the root. */
  failures: Failure[];
  /** The tools that reported them. */
  tools: string[];
  /** Nothing else in the output is a reason for failing. */
  explained: boolean;
  /** It is explained, and the check ran to its end, so no failure can be hidden behind these. */
  complete: boolean;
}

/** Finds the failures in what a check printed. */
export function readFailures(output: string, root: string, check: Check): Reading {
  const lines = output.split("\n").slice(-MAX_LINES).map(shortened);
  const folder = join(root, check.folder);
  const script = expandScript(check.run, folder);
  const parts = splitWorkspaces(lines, script, folder);
  const readings = parts.length
    ? parts.map(({ lines, command, folder }) =>
      readPart(lines, { script: expandScript(command, folder), folder }, root)
    )
    : [readPart(lines, { script, folder }, root)];
  const fanOuts = stepsOf(script).map((step) => RUNS_EVERY_PACKAGE.test(step));
  const ranAll = !parts.length || fanOuts.indexOf(true) === fanOuts.length - 1;
  const explained = lines.length < MAX_LINES && readings.every((reading) => reading.explained);
  return {
    failures: readings.flatMap(({ failures }) => failures),
    tools: readings.flatMap(({ tools }) => tools),
    explained,
    complete: explained && ranAll && readings.every(({ complete }) => complete),
  };
}

/** Takes the root off every path in `text`. */
export function withoutRoot(text: string, root: string): string {
  return [toFileUrl(root).href, root].reduce((rest, path) => rest.replaceAll(`${path}/`, ""), text);
}

/** Keeps the readers' patterns quick, and long lines that differ only at the end apart. */
function shortened(line: string): string {
  if (line.length <= MAX_LINE_CHARS) return line.trimEnd();
  return `${line.slice(0, MAX_LINE_CHARS)}…${nameFor(line)}`;
}

function readPart(lines: string[], invocation: Invocation, root: string): Reading {
  const { script, folder } = invocation;
  const reports = READERS.map((reader) => ({ reader, ...reader.read(lines, invocation) }))
    .filter(({ failures }) => failures.length);
  // Only a failure in the last step shows that no step was left out.
  const steps = stepsOf(script);
  const reachedEnd = !RUNS_SCRIPTS.test(steps.at(-1) ?? "") &&
    reports.some(({ reader }) =>
      steps.length > 0 && steps.findIndex((step) => reader.command.test(step)) === steps.length - 1
    );
  const goesOnAfterFailure = /;|\|\||\b(?:run-p|npm-run-all|concurrently)\b/.test(script);
  const explained = reports.length > 0 && reports.every(({ addsUp }) => addsUp) &&
    (reachedEnd || !goesOnAfterFailure);
  const stoppedEarly = BAIL_FLAG.test(script) || reports.some((report) => report.stoppedEarly);
  const place = placer(folder, root);
  return {
    failures: reports.flatMap(({ failures }) => failures).map((failure) => ({
      ...failure,
      file: failure.file && place(failure.file),
      origin: failure.origin && { ...failure.origin, file: place(failure.origin.file) },
    })),
    tools: reports.map(({ reader }) => reader.name),
    explained,
    complete: explained && reachedEnd && !stoppedEarly,
  };
}

/** Most tools give paths from where they run, and some from the top of their workspace. */
function placer(folder: string, root: string): (printed: string) => string {
  const bases = foldersUp(folder, root);
  const placed = new Map<string, string>();
  return (path) => {
    if (placed.has(path)) return placed.get(path)!;
    const base = bases.length > 1 && bases.find((each) => exists(resolve(each, path))) || folder;
    return placed.set(path, relative(root, resolve(base, path)) || ".").get(path)!;
  };
}
