// Detected checks that turn out to rewrite the project's files, whatever they are called.
import { join } from "@std/path";
import { isLockFile } from "../../catalog/paths.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import type { Tree } from "../../model/turn.ts";
import { stepKey, stepsOfCheck } from "../../scripts/resolve.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { exists, readText } from "../../system/files.ts";
import { Folder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { listed } from "../../text/wording.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";

const SIGHTINGS_NEEDED = 2;
/** After a false alarm, it takes this many more sightings before a copy is made again. */
const GRACE = 8;

interface Sightings {
  count: number;
  /** Set once a copy, in which nobody else writes, has shown that the check is the writer. */
  rewrites?: string[];
}

/** The check, left out if it is known to rewrite files as its command now stands. */
export function unlessRewriter(check: Check, root: Folder): Check {
  const folder = projectStatePath(root.files.root, "rewriters");
  const files = isSuspect(check) && exists(folder) &&
    readRecord<Sightings>(recordPath(check, root))?.rewrites;
  if (!files) return check;
  const leftOut = { run: check.run, reason: `rewrites files (${listed(files, 3)})` };
  return { ...check, leftOut, skip: leftOut.reason };
}

/** The tracked files, lock files aside, that changed while a detected check ran. */
export function filesRewrittenDuring(
  { check, changedFiles = [] }: CheckResult,
  tree: Tree,
): string[] {
  const untracked = tree.files.filter(({ base }) => !base).map(({ path }) => path);
  return isSuspect(check)
    ? changedFiles.filter((path) => !isLockFile(path) && !untracked.includes(path))
    : [];
}

/** Counts a sighting. Says whether that proves the check to be a rewriter. */
export async function noteSighting(
  result: CheckResult,
  scope: TurnScope,
  root: Folder,
): Promise<boolean> {
  const { check } = result;
  const { project, turn: { tree }, signal } = scope;
  const files = tree ? filesRewrittenDuring(result, tree) : [];
  if (!tree || !files.length) return false;
  const record = recordPath(check, root);
  const count = (readRecord<Sightings>(record)?.count ?? 0) + 1;
  writeRecord(record, { count });
  if (count < SIGHTINGS_NEEDED) return false;

  // The person, or a check beside this one, may have been the writer.
  const [{ withCopy }, { runInCopy }] = await Promise.all([
    import("../copy/with_copy.ts"),
    import("../copy/run_in_copy.ts"),
  ]);
  const rewrites = await withCopy({ ...scope, since: Infinity }, "rewriters", async (copy) => {
    await copy.restore(
      tree,
      await changesBetween(project.root, tree, await readTree(project.root, signal)),
    );
    const textOf = (path: string) => readText(join(copy.root, path), MAX_FILE_BYTES);
    const before = files.map(textOf);
    await runInCopy(check, copy, signal);
    return files.filter((path, index) => textOf(path) !== before[index]);
  }).catch(() => files);
  writeRecord(record, rewrites.length ? { count, rewrites } : { count: -GRACE });
  return rewrites.length > 0;
}

function isSuspect({ detected, isAskedFor, run }: Check): boolean {
  return detected && !isAskedFor && !!run;
}

function recordPath(check: Check, root: Folder): string {
  return projectStatePath(
    root.files.root,
    "rewriters",
    nameFor(stepsOfCheck(check, root).map(stepKey).join("\n")),
  );
}
