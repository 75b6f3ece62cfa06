import { join } from "@std/path";
import type { Check, CheckResult, Verification } from "../model/checks.ts";
import type { HookContext } from "../model/gates.ts";
import type { Turn } from "../model/turn.ts";
import { log } from "../state/log.ts";
import { orUndefined } from "../system/files.ts";
import { hash } from "../system/hash.ts";
import { listed } from "../text/wording.ts";
import { typedByAgent } from "../turn/authors.ts";
import { authorsClock, noteRewrites } from "../turn/rewrites.ts";
import { readExactText } from "./_format_job.ts";
import { deadline } from "./_run_formatter.ts";
import { addNotes, readNotes } from "./_small_diffs.ts";
import { changedFiles } from "./changed_files.ts";
import { noticesFor } from "./format_edits.ts";
import { describeOutcome, type EditedFile, formatFiles, replaceText } from "./format_files.ts";

/** How much longer than after an edit a formatter may take. */
const EXTRA_PATIENCE = 6;
const TURN_SECONDS = 30;
const MAX_NAMED_FILES = 5;

interface Stop extends HookContext<"stop"> {
  turn: Turn;
  /** Gives the person a line. */
  tell(notice: string): void;
  /** Brings `turn` up to date, once files have been rewritten. */
  reread(): Promise<unknown>;
}

/**
 * Calls `verify` on the formatted files. After a failure it puts the agent's own bytes back and calls
 * it again, so that formatting never turns a green check red.
 */
type Recheck = (verify: () => Promise<Verification>) => Promise<Verification>;

interface Rewrite {
  path: string;
  before: string;
  after: string;
  /** When the agent wrote it. */
  at: number;
}

/**
 * Before the stop's checks, formats the source that the turn left unformatted. Where that rewrote a
 * file, the checks have to be run through the result.
 */
export async function formatTurn(stop: Stop): Promise<Recheck | undefined> {
  const files: EditedFile[] = [];
  for (const file of await filesOf(stop)) {
    if (!await isSettled(stop, file.path)) files.push(file);
  }
  const writtenAt = authorsClock(stop);
  const times = new Map(files.map(({ path }) => [path, writtenAt(join(stop.project.root, path))]));
  const seconds = stop.config.format.timeout * EXTRA_PATIENCE;
  const signal = deadline({ seconds: Math.max(TURN_SECONDS, seconds), signal: stop.signal });
  const outcomes = await formatFiles(stop, files, { seconds, signal });

  for (const notice of noticesFor(stop, outcomes)) stop.tell(notice);
  const slow = outcomes.filter(({ status }) => status === "timed out");
  const left = files.length - outcomes.length + slow.length;
  if (left) {
    const what = left === slow.length && left === 1
      ? describeOutcome(slow[0])
      : `Time ran out with ${left} changed files still to format`;
    stop.tell(`${what}. Run gate format, or raise format.timeout.`);
  }
  const rewrites = outcomes.flatMap(({ path, texts }) =>
    texts ? { path, ...texts, at: times.get(path)! } : []
  );
  if (!rewrites.length) return undefined;
  await afterRewriting(stop, rewrites);
  return recheckOf(stop, rewrites);
}

function recheckOf(stop: Stop, rewrites: Rewrite[]): Recheck {
  const { project: { root }, session } = stop;
  async function swap(from: "before" | "after", to: "before" | "after"): Promise<void> {
    const swapped = rewrites.filter((each) =>
      orUndefined(() => replaceText(join(root, each.path), each[from], each[to]))
    );
    await afterRewriting(stop, swapped);
  }

  return async (verify) => {
    const formatted = await verify();
    if (!formatted.results.some(failures)) return formatted;
    await swap("after", "before");
    const asWritten = await verify();
    const harmed = worseIn(formatted, asWritten);
    // The formatting comes back if a check wants it, or if all that fails is old and accounted for.
    if (!harmed && (worseIn(asWritten, formatted) || !asWritten.results.some(mayHideMore))) {
      await swap("before", "after");
      return formatted;
    }
    const names = listed(rewrites.map(({ path }) => path), MAX_NAMED_FILES);
    const why = harmed ? `formatting made \`${harmed.run}\` fail` : "a check fails";
    const message = `Left ${names} as written: ${why}`;
    log({ type: "format", message, project: root, session: session.id });
    // With no check shown to mind, the next stop tries again.
    if (!harmed) return asWritten;
    for (const { path, before } of rewrites) addNotes(stop, path, { settled: await hash(before) });
    stop.tell(`${message}.`);
    return asWritten;
  };
}

async function afterRewriting(stop: Stop, rewrites: Rewrite[]): Promise<void> {
  noteRewrites(stop, rewrites.map(({ path, at }) => [join(stop.project.root, path), at]));
  await stop.reread();
}

/** Old ones count too: the agent may have mended a test that formatting then broke again. */
function failures({ status, blame }: CheckResult): number {
  return status === "failed" ? blame && blame.fresh + blame.old || 1 : 0;
}

/** Whether it fails in a way behind which another failure could hide. */
function mayHideMore({ status, blame }: CheckResult): boolean {
  return status === "failed" && !(blame?.explained && !blame.fresh);
}

/** The first check that has more failures in `run` than it had when `other` finished it. */
function worseIn(run: Verification, other: Verification): Check | undefined {
  return run.results.find((result) =>
    other.results.some((then) =>
      then.check.name === result.check.name && then.check.folder === result.check.folder &&
      ["passed", "failed"].includes(then.status) &&
      failures(then) < failures(result)
    )
  )?.check;
}

async function filesOf(stop: Stop): Promise<EditedFile[]> {
  const { turn } = stop;
  const typed = (await typedByAgent(stop, turn)).filter(({ status }) => status !== "deleted");
  if (!turn.tree || !typed.length) return typed;
  const deleted = turn.changes.filter(({ status }) => status === "deleted");
  return await changedFiles(stop, [...typed, ...deleted], turn.tree);
}

async function isSettled(context: HookContext, path: string): Promise<boolean> {
  const { settled } = readNotes(context, path);
  return !!settled && settled === await hash(readExactText(join(context.project.root, path)) ?? "");
}
