import { isCodeFile } from "../catalog/languages/mod.ts";
import { ignoreRules } from "../config/ignore_rules.ts";
import type { Config } from "../model/config.ts";
import type { Scope } from "../model/project.ts";
import { log } from "../state/log.ts";
import { statOf } from "../system/files.ts";
import { rootFolder } from "../system/folder.ts";
import { hash } from "../system/hash.ts";
import { isOpenForWriting } from "../system/open_files.ts";
import { messageOf } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { textBeforeTurn } from "../turn/earlier_content.ts";
import { hasStartedJob } from "../turn/journal.ts";
import { breaksTemplate } from "./_altered_text.ts";
import { type FormatJob, type FormatScope, planJob, readExactText } from "./_format_job.ts";
import { type FormatFailure, type Patience, runFormatter } from "./_run_formatter.ts";
import { nearestSign } from "./_signs.ts";
import {
  addNotes,
  type EditedFile,
  OTHERS_LINES,
  readNotes,
  reasonToDecline,
} from "./_small_diffs.ts";

export type { EditedFile };

/** As in `SyntaxError: ';' expected. (3:7)` and `<standard input>:3:7: expected '}'`. */
const SYNTAX_ERROR =
  /^(?=.*\d:\d).*(syntax|pars(e|ing)|expected|unclosed|unterminated|must (end|be))/i;

interface FormatResult {
  status: "formatted" | "clean" | "planned" | "skipped" | "missing" | FormatFailure["status"];
  /** Why. It follows the formatter's name, where there is one. */
  detail?: string;
  isFaulty?: boolean;
  /** The formatter cannot parse it, and could before the turn. */
  isBroken?: boolean;
  /** Of a file that was formatted. */
  texts?: { before: string; after: string };
}

export interface FileOutcome extends FormatResult {
  /** Relative to the root. */
  path: string;
  formatter?: string;
  optedInBy?: string;
}

export interface FormatOptions extends Patience {
  /** Only chooses formatters. */
  dryRun?: boolean;
}

/** Formats files a few at a time, and logs what it did. Those that `signal` cuts off are left out. */
export async function formatFiles(
  scope: Scope & { config: Config },
  files: EditedFile[],
  options: FormatOptions,
): Promise<FileOutcome[]> {
  const { project, session } = scope;
  const inProject = {
    ...scope,
    folder: rootFolder(project.root),
    exempt: await ignoreRules(project),
  };

  async function formatFile(file: EditedFile): Promise<FileOutcome> {
    const { path } = file;
    const job = await planJob(inProject, path);
    if (typeof job === "string") return { path, status: "skipped", detail: job };
    const chosen = { path, formatter: job.formatter.name, optedInBy: job.optedInBy };
    if (!job.program) return { ...chosen, status: "missing", detail: "is not installed" };
    if (options.dryRun) return { ...chosen, status: "planned" };
    return { ...chosen, ...await apply(inProject, file, job, options) };
  }

  const outcomes: FileOutcome[] = [];
  const queue = files.entries();
  await Promise.all(
    files.slice(0, navigator.hardwareConcurrency).map(async () => {
      for (const [index, file] of queue) {
        if (options.signal.aborted) return;
        const outcome = outcomes[index] = await formatFile(file).catch((error): FileOutcome => (
          { path: file.path, status: "failed", detail: messageOf(error) }
        ));
        if (options.dryRun || ["clean", "skipped"].includes(outcome.status)) continue;
        const message = describeOutcome(outcome);
        log({ type: "format", message, project: project.root, session: session.id });
      }
    }),
  );
  return outcomes;
}

/** What the project's own formatter makes of `text` in the place of an existing file, or else `text`. */
export async function formatText(
  scope: Scope & { config: Config; signal: AbortSignal },
  path: string,
  text: string,
): Promise<string> {
  const { project, config, signal } = scope;
  if (config.format.when === "never") return text;
  const inProject = {
    ...scope,
    folder: rootFolder(project.root),
    exempt: await ignoreRules(project),
  };
  const job = await planJob(inProject, path);
  if (typeof job === "string" || !job.program || !job.optedIn) return text;
  // No agent waits for this, so a slow start is no reason to give up.
  const seconds = Math.max(60, config.format.timeout);
  const formatted = await runFormatter(job, text, { seconds, signal });
  return typeof formatted === "string" ? formatted : text;
}

export function describeOutcome({ path, status, formatter, detail }: FileOutcome): string {
  if (status === "formatted") return `Formatted ${path} with ${formatter}`;
  if (status === "planned") return `Would run ${formatter} on ${path}`;
  if (status === "clean") return `No change to ${path} from ${formatter}`;
  return `Left ${path} as it is: ${formatter ? `${formatter} ` : ""}${detail}`;
}

/** A file that never parsed may hold a template, or syntax that is newer than the formatter. */
async function breaksSyntax(
  scope: FormatScope,
  { path, original }: EditedFile,
  job: FormatJob,
  { status, detail = "", isFaulty }: FormatFailure,
  patience: Patience,
): Promise<boolean> {
  if (status !== "failed" || isFaulty || !SYNTAX_ERROR.test(detail)) return false;
  const before = await textBeforeTurn(scope, path, original);
  if (!before?.trim()) return before !== undefined && isCodeFile(path);
  return typeof await runFormatter(job, before, patience) === "string";
}

async function apply(
  scope: FormatScope,
  file: EditedFile,
  job: FormatJob,
  patience: Patience,
): Promise<FormatResult> {
  async function settle(result: FormatResult, text = job.text): Promise<FormatResult> {
    const seen = await hash(text);
    const settled = result.status === "timed out" ? undefined : seen;
    const isClean = result.status === "clean" || result.status === "formatted";
    addNotes(scope, file.path, {
      ...result.detail !== OTHERS_LINES && { seen },
      settled,
      timeouts: settled ? 0 : (readNotes(scope, file.path).timeouts ?? 0) + 1,
      ...isClean && settled && { clean: { text: settled, at: Date.now() } },
      ...!file.original && !file.movedFrom && { writtenWhole: true },
    });
    return result;
  }

  const formatted = await runFormatter(job, job.text, patience);
  if (typeof formatted !== "string") {
    return settle({
      ...formatted,
      isBroken: await breaksSyntax(scope, file, job, formatted, patience),
    });
  }
  if (formatted === job.text) return settle({ status: "clean" });
  if (breaksTemplate(file.path, job.text, formatted)) {
    return settle({ status: "declined", detail: "would break its template syntax" });
  }
  const reason = await reasonToDecline(scope, file, job, formatted, patience) ??
    await doubtAboutStyle(scope, job, patience);
  if (typeof reason === "string") return settle({ status: "declined", detail: reason });
  if (reason) return settle(reason);
  // A job that holds the file would go on writing to the copy that was replaced.
  if (hasStartedJob(scope.session) && await isOpenForWriting(job.target.path)) {
    return { status: "declined", detail: "would disturb a program that is still writing it" };
  }
  if (replaceText(job.target.path, job.text, formatted)) {
    return settle(
      { status: "formatted", texts: { before: job.text, after: formatted } },
      formatted,
    );
  }
  return { status: "declined", detail: "was overtaken by another change to the file" };
}

async function doubtAboutStyle(scope: FormatScope, job: FormatJob, patience: Patience) {
  const { optedIn, optedInBy, from, formatter: { overriddenBy } } = job;
  if (optedInBy === "format.use") return undefined;
  if (optedIn && !(overriddenBy && nearestSign(from, [overriddenBy]))) return undefined;
  return await (await import("./_neighbours.ts")).neighboursObject(scope, job, patience);
}

/** Writes `text` over a file that still holds `expected`, and says whether it did. */
export function replaceText(file: string, expected: string, text: string): boolean {
  if (readExactText(file) !== expected) return false;
  const { nlink, size } = statOf(file)!;
  if (nlink! > 1) overwrite(file, size, new TextEncoder().encode(text));
  else writeAtomic(file, text);
  return true;
}

/** A rename would part hard links. The file grows first, so a full disk spoils none of its text. */
function overwrite(file: string, size: number, bytes: Uint8Array): void {
  try {
    Deno.writeFileSync(file, new Uint8Array(Math.max(0, bytes.length - size)).fill(0x0a), {
      append: true,
    });
  } catch (error) {
    Deno.truncateSync(file, size);
    throw error;
  }
  const handle = Deno.openSync(file, { write: true });
  try {
    for (let done = 0; done < bytes.length;) done += handle.writeSync(bytes.subarray(done));
    handle.truncateSync(bytes.length);
  } finally {
    handle.close();
  }
}
