// Where a project has not said what its style is, its other files show it.
import { extname, join, relative } from "@std/path";
import { FORMATTERS } from "../../formatters/mod.ts";
import { reasonToKeepExact } from "../catalog/exact_files.ts";
import { isCodeFile } from "../catalog/languages/mod.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { statOf } from "../system/files.ts";
import { pathsUp } from "../system/folder.ts";
import { gitFields } from "../system/git.ts";
import { nameFor } from "../system/hash.ts";
import { textBeforeTurn } from "../turn/earlier_content.ts";
import { readSnapshot } from "../turn/snapshot.ts";
import { type FormatJob, type FormatScope, planJob } from "./_format_job.ts";
import { type FormatFailure, type Patience, runFormatter } from "./_run_formatter.ts";

const WITNESSES = 3;
const MAX_CANDIDATES = 12;
const MAX_WITNESS_BYTES = 30_000;
const MAX_FOLDERS = 200;

/** Why the job's formatter is not used here, if it would change the nearest files of the same kind. */
export async function neighboursObject(
  scope: FormatScope,
  job: FormatJob,
  patience: Patience,
): Promise<string | FormatFailure | undefined> {
  const subject = [job.formatter.name, job.from.path, job.target.extension].join("\0");
  const record = scope.session.projectPath(job.root, "neighbours", nameFor(subject));
  // Outside a turn there is no session to bound how long a verdict is kept.
  const known = readSnapshot(scope) && readRecord<{ objection?: string }>(record);
  if (known) return known.objection;

  const witnesses = await witnessesFor(scope, job);
  const results = await Promise.all(
    witnesses.map((each) => runFormatter(each, each.text, patience)),
  );
  const late = results.find((result) =>
    typeof result !== "string" && result.status === "timed out"
  );
  if (late) return late;
  const other = witnesses.find(({ text }, i) =>
    typeof results[i] === "string" && results[i] !== text
  );
  const objection = other &&
    `is not known to be this project's style: it would change ${
      relative(job.root, other.target.path)
    }`;
  writeRecord(record, { objection });
  return objection;
}

/** The nearest files that the same formatter would take, as they were before the turn. */
async function witnessesFor(scope: FormatScope, job: FormatJob): Promise<FormatJob[]> {
  const witnesses: FormatJob[] = [];
  for (const path of await candidatesFor(scope, job)) {
    const other = await planJob(scope, path);
    if (typeof other === "string" || other.formatter.name !== job.formatter.name) continue;
    const text = await textBeforeTurn(scope, path);
    if (text !== null) witnesses.push({ ...other, text: text ?? other.text });
    if (witnesses.length === WITNESSES) break;
  }
  return witnesses;
}

/** Nearest first, and then largest first, since a line or two agree with any style. */
async function candidatesFor(scope: FormatScope, { root, from, formatter, target }: FormatJob) {
  const { extensions = [] } = FORMATTERS.find(({ name }) => name === formatter.name) ?? {};
  // A first `.ts` file belongs with the `.js` files. JSON and Markdown each have their own habits.
  const isCode = isCodeFile(target.path) || !target.extension;
  const kinds = isCode ? extensions.filter((each) => isCodeFile(`a${each}`)) : [target.extension];
  const own = relative(root, target.path);
  const ancestors = pathsUp(from.path);
  const distance = (path: string) => {
    const above = pathsUp(path).slice(1);
    const down = above.findIndex((folder) => ancestors.includes(folder));
    return down + ancestors.indexOf(above[down]);
  };
  const alike = (await filesBeforeTurn(scope))
    .filter((path) => path !== own && kinds.includes(extname(path)) && !reasonToKeepExact(path));
  return alike.map((path) => ({ path, distance: distance(path) }))
    .sort((a, b) => a.distance - b.distance).slice(0, MAX_CANDIDATES * 5)
    .map((each) => ({ ...each, size: statOf(join(root, each.path))?.size ?? 0 }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => a.distance - b.distance || worth(b.size) - worth(a.size))
    .slice(0, MAX_CANDIDATES).map(({ path }) => path);
}

/** A large file is slow to format, so it is asked last. */
function worth(size: number): number {
  return size > MAX_WITNESS_BYTES ? -size : size;
}

async function filesBeforeTurn(scope: FormatScope): Promise<string[]> {
  const { project: { root, gitFolder }, folder } = scope;
  if (!gitFolder) {
    return [...folder.walk(MAX_FOLDERS, ({ name }) => !name.startsWith("."))]
      .flatMap((each) => [...each.entries.keys()].map((name) => each.pathOf(name)));
  }
  const { head = "HEAD", files = [] } = readSnapshot(scope)?.tree ?? {};
  const listing = ["ls-tree", "-rz", "--name-only", head ?? "HEAD"];
  const committed = await gitFields(root, listing).catch(() => []);
  return [...committed, ...files.filter(({ base }) => !base).map(({ path }) => path)];
}
