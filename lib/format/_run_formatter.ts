import type { FormatterOutput } from "../model/formatter.ts";
import { run } from "../system/run.ts";
import { messageOf } from "../system/user_error.ts";
import { askWorker } from "./worker/client.ts";
import type { FormatJob } from "./_format_job.ts";
import { workerFor } from "./worker/process.ts";

export interface FormatFailure {
  status: "failed" | "timed out" | "declined";
  detail: string;
}

/** Timers overflow on much more. */
const MAX_SECONDS = 86_400;
const NOT_TAKEN: FormatFailure = { status: "declined", detail: "does not take it" };

export interface Patience {
  /** For one run of a formatter. */
  seconds: number;
  /** Ends all of them. */
  signal: AbortSignal;
}

/** What the planned formatter makes of `text`. It never touches the file. */
export async function runFormatter(
  job: FormatJob,
  text: string,
  patience: Patience,
): Promise<string | FormatFailure> {
  const { formatter } = job;
  const output = await outputFor(job, text, patience);
  if (!output) return { status: "timed out", detail: `ran out of time (${patience.seconds} s)` };
  if (output.stdout !== text && await isExcluded(job, patience)) return NOT_TAKEN;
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
async function isExcluded(job: FormatJob, patience: Patience): Promise<boolean> {
  const { exclusion } = job.formatter;
  if (!exclusion) return false;
  const output = await call(job, exclusion.args(job.target), "", patience);
  return !output || exclusion.says.test(output.stderr);
}

/** Undefined when time ran out. */
async function outputFor(
  job: FormatJob,
  text: string,
  patience: Patience,
): Promise<FormatterOutput | undefined> {
  const { root, formatter, target } = job;
  const worker = workerFor(root, job);
  const answer = worker && await askWorker(worker, target.path, text, () => deadline(patience));
  if (answer && "formatted" in answer) return { code: 0, stdout: answer.formatted, stderr: "" };
  if (answer && "syntaxError" in answer) return { code: 2, stdout: "", stderr: answer.syntaxError };
  if (answer && "timedOut" in answer) return undefined;
  return call(job, await formatter.args(target), text, patience);
}

async function call(
  { program, cwd, formatter }: FormatJob,
  args: string[],
  input: string,
  patience: Patience,
): Promise<FormatterOutput | undefined> {
  const options = { cwd, env: formatter.env, input, signal: deadline(patience) };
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

async function failure(errors: string): Promise<FormatFailure> {
  const { stripAnsiCode } = await import("@std/fmt/colors");
  const lines = stripAnsiCode(errors.slice(0, 2000)).split("\n").filter((line) => line.trim());
  return { status: "failed", detail: `failed: ${lines.slice(0, 3).join(" ").slice(0, 300)}` };
}
const YAML = /\.ya?ml$/i;
const MARKUP = /\.(x?html?|md|markdown|mjml)$/i;
/** Django reads a tag or a comment only if it stands on one line. */
const TAG = /\{%[^\n]{0,500}?%\}|\{#[^\n]{0,500}?#\}/g;
const VARIABLE = /\{\{[^\n]{0,500}?\}\}/g;

/**
 * Whether formatting has taken template syntax apart. A Helm chart or a Django page parses as YAML
 * or HTML, so its formatter reports no error when it turns `{{ a }}` into `{ { a } }`.
 */
export function breaksTemplate(path: string, text: string, formatted: string): boolean {
  const count = (pattern: RegExp, within: string) => within.match(pattern)?.length ?? 0;
  const loses = (pattern: RegExp) => count(pattern, formatted) < count(pattern, text);
  if (YAML.test(path)) return loses(/\{[{%#]/g);
  // Angular's variables may span lines, and its pages have no tags.
  return MARKUP.test(path) && count(TAG, text) > 0 && (loses(TAG) || loses(VARIABLE));
}
