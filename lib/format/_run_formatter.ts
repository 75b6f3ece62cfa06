import type { Output } from "../model/formatter.ts";
import { run } from "../system/run.ts";
import { messageOf } from "../system/user_error.ts";
import { askWorker } from "./_ask_worker.ts";
import type { Plan } from "./_plan_file.ts";
import { workerFor } from "./_worker_process.ts";

export interface Failure {
  status: "failed" | "timed out" | "declined";
  detail: string;
}

/** Timers overflow on much more. */
const MAX_SECONDS = 86_400;
const NOT_TAKEN: Failure = { status: "declined", detail: "does not take it" };

export interface Patience {
  /** For one run of a formatter. */
  seconds: number;
  /** Ends all of them. */
  signal: AbortSignal;
}

/** What the planned formatter makes of `text`. It never touches the file. */
export async function runFormatter(
  plan: Plan,
  text: string,
  patience: Patience,
): Promise<string | Failure> {
  const { formatter } = plan;
  const output = await outputFor(plan, text, patience);
  if (!output) return { status: "timed out", detail: `ran out of time (${patience.seconds} s)` };
  if (output.stdout !== text && await isExcluded(plan, patience)) return NOT_TAKEN;
  try {
    const read = formatter.read ?? (({ code, stdout }) => code ? undefined : stdout);
    const formatted = read(output, text);
    if (formatted?.trim()) return formatted;
    if (output.code) {
      return await failure(output.stderr || output.stdout || `exit code ${output.code}`);
    }
    return formatter.declinesSilently ? NOT_TAKEN : { status: "failed", detail: "printed nothing" };
  } catch (error) {
    return await failure(messageOf(error));
  }
}

/** Whether the formatter's own settings exclude the file, for one that has to be asked. */
async function isExcluded(plan: Plan, patience: Patience): Promise<boolean> {
  const { exclusion } = plan.formatter;
  if (!exclusion) return false;
  const output = await call(plan, exclusion.args(plan.target), "", patience);
  return !output || exclusion.says.test(output.stderr);
}

/** Undefined when time ran out. */
async function outputFor(
  plan: Plan,
  text: string,
  patience: Patience,
): Promise<Output | undefined> {
  const { root, formatter, target } = plan;
  const worker = workerFor(root, plan);
  const answer = worker && await askWorker(worker, target.path, text, () => deadline(patience));
  if (answer && "formatted" in answer) return { code: 0, stdout: answer.formatted, stderr: "" };
  if (answer && "syntaxError" in answer) return { code: 2, stdout: "", stderr: answer.syntaxError };
  if (answer && "timedOut" in answer) return undefined;
  return call(plan, await formatter.args(target), text, patience);
}

async function call(
  { program, folder, formatter }: Plan,
  args: string[],
  input: string,
  patience: Patience,
): Promise<Output | undefined> {
  const options = { cwd: folder, env: formatter.env, input, signal: deadline(patience) };
  const { code, aborted, stdout, stderr } = await run([program!, ...args], options);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return aborted ? undefined : { code, stdout: decoder.decode(stdout), stderr };
}

export function deadline({ seconds, signal }: Patience): AbortSignal {
  return AbortSignal.any([
    signal,
    AbortSignal.timeout(Math.ceil(Math.min(seconds, MAX_SECONDS) * 1000)),
  ]);
}

async function failure(errors: string): Promise<Failure> {
  const { stripAnsiCode } = await import("@std/fmt/colors");
  const lines = stripAnsiCode(errors.slice(0, 2000)).split("\n").filter((line) => line.trim());
  return { status: "failed", detail: `failed: ${lines.slice(0, 3).join(" ").slice(0, 300)}` };
}
