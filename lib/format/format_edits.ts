import { relative } from "@std/path";
import type { Decision, FileEdit } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { clip, listed } from "../text/wording.ts";
import { readNotes } from "./_small_diffs.ts";
import { unknownFormatters } from "./choose_formatter.ts";
import { describeOutcome, type FileOutcome, formatFiles } from "./format_files.ts";

const MAX_NAMED_FILES = 5;
/** After this many, a file is left to the stop, so that each edit does not wait in vain. */
const MAX_TIMEOUTS = 2;

/** Formats the files that a tool has just edited in the context's project. It never throws. */
export async function formatEdits(
  context: HookContext<"after-tool">,
  edits: FileEdit[],
): Promise<Decision> {
  const { project: { root }, config, signal } = context;
  const byFile = Map.groupBy(edits.filter(({ deleted }) => !deleted), ({ path }) => path);
  const files = [...byFile.values()].map(([{ path, movedFrom, original }]) => (
    { path: relative(root, path), movedFrom: movedFrom && relative(root, movedFrom), original }
  )).filter(({ path }) => (readNotes(context, path).timeouts ?? 0) < MAX_TIMEOUTS);
  const outcomes = await formatFiles(context, files, { seconds: config.format.timeout, signal });

  const rewritten = outcomes.filter(({ status }) => status === "formatted").map(({ path }) => path);
  const names = listed(rewritten, MAX_NAMED_FILES);
  const notices = noticesFor(context, outcomes).map((notice) => `gate: ${notice}`);
  const lines = [
    ...names ? [`gate reformatted ${names}; re-read before quoting it in an edit.`] : [],
    ...outcomes.filter(({ isBroken }) => isBroken).slice(0, MAX_NAMED_FILES).map((
      { path, formatter, detail },
    ) => clip(`${path} does not parse. ${formatter} ${detail}`, 200)),
  ];
  return {
    context: lines.join("\n") || undefined,
    notice: notices.join("\n") || undefined,
  };
}

/** What the person has to put right, each said once a session. */
export function noticesFor({ session, config }: HookContext, outcomes: FileOutcome[]): string[] {
  const missing = outcomes.filter(({ status, optedInBy }) => status === "missing" && optedInBy)
    .map(({ formatter, optedInBy }) =>
      `${optedInBy} calls for ${formatter}, which is not installed, so its files are not formatted.`
    );
  const standing = [...unknownFormatters(config.format.use), ...missing];
  const faults = outcomes.filter(({ isFaulty, formatter }) =>
    isFaulty && session.once(`faulty ${formatter}`)
  );
  return [...standing.filter((notice) => session.once(notice)), ...faults.map(describeOutcome)];
}
