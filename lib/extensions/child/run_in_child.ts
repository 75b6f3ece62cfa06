import { stripAnsiCode } from "@std/fmt/colors";
import { join } from "@std/path";
import { PROGRAM_FOLDERS } from "../../catalog/paths.ts";
import { orUndefined } from "../../system/files.ts";
import { run, type RunResult } from "../../system/run.ts";
import { selfCommand } from "../../system/self.ts";
import { searchPath } from "../../system/which.ts";
import type { ChildOrder, ChildReport, ChildTask, ModuleResult } from "./protocol.ts";

export interface ChildLimits {
  cwd: string;
  /** The time that each module gets. */
  seconds: number;
  signal: AbortSignal;
}

/** The clock of the first module starts when the child reports, and that may take this long. */
const START_SECONDS = 20;

/**
 * Does `task` with each module, in one child process. A module that ends that process or has to be
 * ended gets an error, and the rest go on in a new one.
 */
export async function runInChild(
  task: ChildTask,
  modules: string[],
  limits: ChildLimits,
): Promise<Map<string, ModuleResult>> {
  const outcomes = new Map<string, ModuleResult>();
  for (let left = modules; left.length; left = left.filter((module) => !outcomes.has(module))) {
    const { running, failure } = await attempt(task, left, limits, outcomes);
    const unfinished = left.filter((module) => !outcomes.has(module));
    if (!running || !unfinished.includes(running) || limits.signal.aborted) {
      for (const module of unfinished) outcomes.set(module, failure);
    } else if (failure.timedOut || left.length === 1) outcomes.set(running, failure);
    // A timer that an earlier module left behind may be what ended the process.
    else outcomes.set(running, (await runInChild(task, [running], limits)).get(running)!);
  }
  return outcomes;
}

/** Runs a project's program with JSON on stdin. `answer` is the JSON object that ends its stdout. */
export async function runProgram(
  command: string[],
  input: unknown,
  { cwd, seconds, signal }: ChildLimits,
): Promise<RunResult & { failure: ModuleResult; answer?: unknown }> {
  const result = await run(command, {
    cwd,
    env: environment(cwd),
    input: JSON.stringify(input),
    signal: AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]),
  });
  const stdout = new TextDecoder().decode(result.stdout);
  const answer = orUndefined(() => JSON.parse(stdout)) ??
    orUndefined(() => JSON.parse(stdout.slice(stdout.lastIndexOf("\n{"))));
  return { ...result, answer, failure: failureOf(result, result.stderr, { cwd, seconds, signal }) };
}

async function attempt(
  task: ChildTask,
  modules: string[],
  limits: ChildLimits,
  outcomes: Map<string, ModuleResult>,
): Promise<{ running?: string; failure: ModuleResult }> {
  const order: ChildOrder = { task, modules, marker: crypto.randomUUID() };
  const overdue = new AbortController();
  const abortIn = (seconds: number) => setTimeout(() => overdue.abort(), seconds * 1000);
  let timer = abortIn(START_SECONDS);
  let running: string | undefined;
  const reader = reportReader(order.marker, ({ module, outcome }) => {
    if (overdue.signal.aborted) return;
    clearTimeout(timer);
    timer = abortIn(limits.seconds);
    if (outcome) outcomes.set(module, outcome);
    else running = module;
  });
  const result = await run([...selfCommand(), "run-project-code"], {
    cwd: limits.cwd,
    env: environment(limits.cwd),
    input: JSON.stringify(order),
    signal: AbortSignal.any([limits.signal, overdue.signal]),
    onOutput: reader.take,
  });
  clearTimeout(timer);
  return { running, failure: failureOf(result, reader.printed(), limits) };
}

/** Picks the reports out of a stream, and keeps the end of what came after the last one. */
function reportReader(marker: string, onReport: (report: ChildReport) => void) {
  const decoder = new TextDecoder();
  let partial = "";
  let inReport = false;
  let printed = "";
  function take(chunk: Uint8Array): void {
    decoder.decode(chunk, { stream: true }).split("\n").forEach((piece, index) => {
      if (index > 0) endLine();
      if (inReport || partial.length < 1000) partial += piece;
      inReport ||= partial.startsWith(marker);
    });
  }
  function endLine(): void {
    const report: ChildReport | undefined = inReport
      ? orUndefined(() => JSON.parse(partial.slice(marker.length)))
      : undefined;
    if (report) onReport(report);
    printed = report ? "" : `${printed}${partial}\n`.slice(-2000);
    [partial, inReport] = ["", false];
  }
  return { take, printed: () => printed + partial };
}

function failureOf(
  { aborted, code }: RunResult,
  printed: string,
  limits: ChildLimits,
): ModuleResult {
  if (limits.signal.aborted) return { error: "the hook ran out of time" };
  if (aborted) return { error: `it did not finish in ${limits.seconds} s`, timedOut: true };
  // A runtime ends its complaint with a trace, which does not say what went wrong.
  const lines = stripAnsiCode(printed).trim().split("\n");
  const last = (lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1))?.slice(0, 300);
  return { error: `it exited with code ${code}${last ? `: ${last}` : ""}` };
}

/** A project's code finds the project's own programs first, as it would under `npm run`. */
function environment(root: string): Record<string, string> {
  const own = PROGRAM_FOLDERS.map((folder) => join(root, folder));
  return {
    PATH: [...own, ...searchPath()].join(":"),
    GIT_OPTIONAL_LOCKS: "0",
    PYTHONDONTWRITEBYTECODE: "1",
  };
}
