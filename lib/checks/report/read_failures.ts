import { isAbsolute, relative, resolve, toFileUrl } from "@std/path";
import { TOOLS } from "../../catalog/tools/mod.ts";
import { USUAL_BAILS } from "../../catalog/tools/others.ts";
import type { MemberOutput, Report, Tool, ToolRun } from "../../catalog/types.ts";
import type { Check, Failure } from "../../model/checks.ts";
import { resolveCommand, type Step, workOf } from "../../scripts/resolve.ts";
import { Folder, rootFolder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { hasFlag } from "../../text/parse_options.ts";

const MAX_LINE_CHARS = 1000;
const MAX_LINES = 50_000;
/** With this many failures in its last characters, a longer output is read no further. */
const FLOOD = { chars: 100_000, failures: 400 };

export interface Reading {
  /** Their files are relative to the root. */
  failures: Failure[];
  /** The tools that reported them. */
  tools: Tool[];
  /** Nothing else in the output is a reason for failing. */
  explained: boolean;
  /** It is explained, and the check ran to its end, so no failure can be hidden behind these. */
  complete: boolean;
  /** There are too many failures to hold, so these are only the last. */
  isFlood?: boolean;
}

/** Finds the failures in what a check printed. */
export function readFailures(output: string, root: string, check: Check): Reading {
  const ending = readLines(output.slice(-FLOOD.chars).split("\n"), root, check);
  if (output.length <= FLOOD.chars) return ending;
  return ending.failures.length < FLOOD.failures
    ? readLines(output.split("\n").slice(-MAX_LINES), root, check)
    : { ...ending, explained: false, complete: false, isFlood: true };
}

function readLines(whole: string[], root: string, check: Check): Reading {
  const lines = whole.map(shortened);
  const folder = rootFolder(root).at(check.folder);
  const work = workOf(resolveCommand(check.run, folder).steps);
  const fanOut = work.find((step) => step.fanOut);
  const members = fanOut?.tool?.split?.(lines, fanOut.folder) ?? [];
  const readings = (members.length ? members : [{ folder, command: check.run, lines }]).map(
    readPart,
  );
  const ranAll = !members.length || fanOut === work.at(-1) && !!fanOut?.fanOut?.goesOn;
  const explained = lines.length < MAX_LINES && readings.every((reading) => reading.explained);
  return {
    failures: readings.flatMap(({ failures }) => failures),
    tools: readings.flatMap(({ tools }) => tools),
    explained,
    complete: explained && ranAll && readings.every(({ complete }) => complete),
  };
}

/** How many failures are in output of any length. */
export function countFailures(output: string, root: string, check: Check): number {
  let count = 0;
  for (const [piece] of output.matchAll(/[^]{1,50000}(?:\n(?=\S)|$)|[^]{1,50000}/g)) {
    count += readFailures(piece, root, check).failures.length;
  }
  return count;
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

function readPart({ lines, command, folder }: MemberOutput): Reading {
  const { steps } = resolveCommand(command, folder);
  const words = steps.flatMap(({ args }) => args);
  const reports = reportsOn(lines, steps, { words, folder });
  const tools = reports.map(({ tool }) => tool);
  // Only a failure in the last step shows that no step was left out.
  const work = workOf(steps).filter(({ tool, isPlumbed }) => tool || !isPlumbed);
  const last = work.at(-1);
  const reachedEnd =
    work.find(({ tool }) => tool && tools.includes(tool) && tool === last?.tool) === last && !!last;
  const goesOnAfterFailure = work.some(({ decidesStatus, from }) =>
    !decidesStatus || from.some(({ isIndependent }) => isIndependent)
  );
  const explained = reports.length > 0 && reports.every(({ addsUp }) => addsUp) &&
    (reachedEnd || !goesOnAfterFailure);
  const stoppedEarly = reports.some((report) => report.stoppedEarly) ||
    work.some(({ tool, rest }) => hasFlag(rest, ...USUAL_BAILS, ...tool?.bails ?? []));
  const place = placer(folder);
  const failures = reports.flatMap((report) => report.failures);
  for (const failure of failures) {
    failure.file &&= place(failure.file);
    failure.origin &&= { ...failure.origin, file: place(failure.origin.file) };
  }
  return {
    failures,
    tools,
    explained,
    complete: explained && reachedEnd && !stoppedEarly,
  };
}

/** What each reader finds. Where two take the same lines, the tool that starts first has them. */
function reportsOn(lines: string[], steps: Step[], run: ToolRun): (Report & { tool: Tool })[] {
  const started = steps.flatMap(({ tool }) => tool ?? []);
  const readers = new Set([...started, ...TOOLS.filter(({ readsOnlyOwn }) => !readsOnlyOwn)]);
  const placeOf = ({ file, line, name }: Failure) => `${file}:${line ?? name}`;
  const reports: (Report & { tool: Tool })[] = [];
  for (const tool of readers) {
    const report = tool.read?.(lines, run);
    if (!report?.failures.length) continue;
    const taken = new Set(reports.flatMap(({ failures }) => failures.map(placeOf)));
    if (report.failures.some((failure) => !taken.has(placeOf(failure)))) {
      reports.push({ tool, ...report });
    }
  }
  return reports.sort((a, b) => TOOLS.indexOf(a.tool) - TOOLS.indexOf(b.tool));
}

/** Most tools give paths from where they run, and some from the top of their workspace. */
function placer(folder: Folder): (printed: string) => string {
  const placed = new Map<string, string>();
  return (path) => {
    if (placed.has(path)) return placed.get(path)!;
    const base = !isAbsolute(path) && folder.lineage.find((above) => above.has(path)) || folder;
    const fromRoot = relative(folder.files.root, resolve(base.absolute(), path)) || ".";
    return placed.set(path, fromRoot).get(path)!;
  };
}
