import { join } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import type { Turn } from "../model/turn.ts";
import { hash } from "../system/hash.ts";
import { readNotes } from "./_small_diffs.ts";
import { noticesFor } from "./format_edits.ts";
import { readExactText } from "./_format_job.ts";
import { deadline } from "./_run_formatter.ts";
import { changedFiles } from "./changed_files.ts";
import { describeOutcome, type EditedFile, formatFiles } from "./format_files.ts";

/** How much longer than after an edit a formatter may take. */
const EXTRA_PATIENCE = 6;
const TURN_SECONDS = 30;

/** Before the stop's checks, formats what the turn left unformatted. It never throws. */
export async function formatTurn(context: HookContext<"stop">, turn: Turn) {
  const files: EditedFile[] = [];
  for (const file of await filesOf(context, turn)) {
    if (!await isSettled(context, file.path)) files.push(file);
  }
  const seconds = context.config.format.timeout * EXTRA_PATIENCE;
  const signal = deadline({ seconds: Math.max(TURN_SECONDS, seconds), signal: context.signal });
  const outcomes = await formatFiles(context, files, { seconds, signal });

  const notices = noticesFor(context, outcomes);
  const slow = outcomes.filter(({ status }) => status === "timed out");
  const left = files.length - outcomes.length + slow.length;
  if (left) {
    const what = left === slow.length && left === 1
      ? describeOutcome(slow[0])
      : `Time ran out with ${left} changed files still to format`;
    notices.push(`${what}. Run gate format, or raise format.timeout.`);
  }
  const rewritten = outcomes.filter(({ status }) => status === "formatted").map(({ path }) => path);
  return { rewritten, notices };
}

async function filesOf(context: HookContext, { changes, tree }: Turn): Promise<EditedFile[]> {
  const own = changes.filter(({ by, status }) => by === "agent" || status === "deleted");
  return tree ? await changedFiles(context, own, tree) : own.filter((c) => c.status !== "deleted");
}

async function isSettled(context: HookContext, path: string): Promise<boolean> {
  const { settled } = readNotes(context, path);
  return !!settled && settled === await hash(readExactText(join(context.project.root, path)) ?? "");
}
