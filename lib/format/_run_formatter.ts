import { basename, dirname, join } from "@std/path";
import type { FormatterOutput } from "../model/formatter.ts";
import { exactText, remove } from "../system/files.ts";
import { run } from "../system/run.ts";
import { messageOf } from "../system/user_error.ts";
import { damageDone } from "./_altered_text.ts";
import type { FormatJob } from "./_format_job.ts";
import { askWorker } from "./worker/client.ts";
import { workerFor } from "./worker/process.ts";

export interface FormatFailure {
  status: "failed" | "timed out" | "declined";
  detail: string;
  /** The formatter did its job wrongly, which the person should know. */
  isFaulty?: boolean;
}

/** Timers overflow on much more. */
const MAX_SECONDS = 86_400;
const NO_OUTPUT: FormatFailure = { status: "failed", detail: "printed nothing" };
const NOT_TAKEN: FormatFailure = { status: "declined", detail: "does not take it" };

export interface Patience {
  /** For one run of a formatter. */
  seconds: number;
  /** Ends all of them. */
  signal: AbortSignal;
}

/** What the job's formatter makes of `text`, if that says the same. It never touches the file. */
export async function runFormatter(
  job: FormatJob,
  text: string,
  patience: Patience,
): Promise<string | FormatFailure> {
  const output = await outputFor(job, text, patience);
  if (!output) return { status: "timed out", detail: `ran out of time (${patience.seconds} s)` };
  const result = await resultOf(job, text, output);
  if (result === text) return text;
  if (await isExcluded(job, patience)) return NOT_TAKEN;

  // A config that is a program can print too. What it prints for no input is no part of the text.
  const isSuspect = typeof result === "string" ? opensWithJunk(text, result) : result.isFaulty;
  const idle = isSuspect && await outputFor(job, "", patience);
  if (!idle || idle.code || !idle.stdout) return result;
  const stdout = withoutChatter(output.stdout, idle.stdout);
  const cleaned = await resultOf(job, text, { ...output, stdout });
  return typeof cleaned === "string" ? cleaned : result;
}

async function resultOf({ formatter, target }: FormatJob, text: string, output: FormatterOutput) {
  const read = formatter.read ?? (({ code, stdout }) => code ? undefined : stdout);
  let formatted: string | undefined;
  try {
    formatted = read(output, text);
  } catch (error) {
    return await failure(messageOf(error));
  }
  if (!formatted?.trim()) {
    if (output.code) {
      return await failure(output.stderr || output.stdout || `exit code ${output.code}`);
    }
    return formatter.declinesSilently ? NOT_TAKEN : NO_OUTPUT;
  }
  if (formatted === text) return text;
  const detail = damageDone(formatter, target, text, formatted);
  return detail ? { status: "failed", detail, isFaulty: true } satisfies FormatFailure : formatted;
}

/** A new first line without a word in it, such as `-----`, which counting words does not notice. */
function opensWithJunk(text: string, formatted: string): boolean {
  const line = formatted.slice(0, formatted.indexOf("\n") + 1);
  return !text.startsWith(line.trim() || line) && !/\w/.test(line);
}

function withoutChatter(stdout: string, chatter: string): string {
  if (stdout.startsWith(chatter)) return stdout.slice(chatter.length);
  return chatter.trim() && stdout.endsWith(chatter) ? stdout.slice(0, -chatter.length) : stdout;
}

/** Whether the formatter's own settings exclude the file, for one that has to be asked. */
async function isExcluded(job: FormatJob, patience: Patience): Promise<boolean> {
  const { exclusion } = job.formatter;
  if (!exclusion || exclusion.isNeeded?.(job.target, job.text) === false) return false;
  const output = await call(job, exclusion.args(job.target), "", patience);
  return !output || exclusion.says.test(output.stdout + output.stderr);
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
  const args = await formatter.args(target);
  return await (formatter.worksInFolderWith ? callOnCopy : call)(job, args, text, patience);
}

/** Has a formatter that works in place rewrite a copy, and gives that as what it printed. */
async function callOnCopy(job: FormatJob, args: string[], text: string, patience: Patience) {
  const cwd = Deno.makeTempDirSync({ prefix: "gate-format-" });
  const file = join(cwd, job.from.pathOf(basename(job.target.path)));
  const settings = job.formatter.worksInFolderWith!;
  try {
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeTextFileSync(file, text);
    for (const folder of job.from.lineage.filter((above) => above.has(settings))) {
      Deno.writeTextFileSync(join(cwd, folder.pathOf(settings)), folder.read(settings));
    }
    const output = await call({ ...job, cwd }, args, "", patience);
    return output && { ...output, stdout: exactText(Deno.readFileSync(file)) };
  } finally {
    remove(cwd);
  }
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
