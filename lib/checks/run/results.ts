// What each check gave on the last few trees, shared by all sessions in a project.
import { join } from "@std/path";
import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isCache } from "../../catalog/paths.ts";
import type { Check } from "../../model/checks.ts";
import type { Project } from "../../model/project.ts";
import type { Tree } from "../../model/turn.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { foldersUp, listFolder, statOf } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { which } from "../../system/which.ts";
import { changesBetween } from "../../turn/tree.ts";
import { keyOf } from "../label.ts";

export interface StoredResult {
  status: "passed" | "failed";
  /** Who ran it. Only gate's own runs have a log. */
  by: "gate" | "agent";
  finishedAt: number;
  ms: number;
  logFile?: string;
  cut?: boolean;
}

type Entry = StoredResult & { tree: Tree; install: string };

const ENV_FILES = [".env", ".env.local", ".env.test"];
const KEPT_TREES = 4;
const VALID_MS = 24 * 60 * 60 * 1000;

export function rememberResult(project: Project, check: Check, tree: Tree, result: StoredResult) {
  const entry: Entry = { ...result, tree, install: installState(project, check) };
  const entries = [entry, ...entriesOf(project, check)].slice(0, KEPT_TREES);
  writeRecord(fileOf(project, check), { key: keyOf(check), entries });
}

/** The newest result of this command on this content, with these installs, from the last day. */
export async function recallResult(
  project: Project,
  check: Check,
  tree: Tree,
): Promise<StoredResult | undefined> {
  const age = ({ finishedAt }: Entry) => Date.now() - finishedAt;
  const recent = entriesOf(project, check).filter((e) => age(e) >= 0 && age(e) < VALID_MS);
  const install = recent.length ? installState(project, check) : undefined;
  for (const entry of recent.filter((entry) => entry.install === install)) {
    const changes = await changesBetween(project.root, entry.tree, tree).catch(() => undefined);
    if (changes?.length === 0) return entry;
  }
}

/** Notes a run that came to its end after `ms`, whoever started it and on whatever content. */
export function noteFinished(project: Project, check: Check, ms: number): void {
  const quickest = Math.min(ms, quickestRun(project, check));
  writeRecord(finishedMark(project, check), { ms: quickest });
}

export function hasFinishedInTime(project: Project, check: Check): boolean {
  return quickestRun(project, check) < check.timeout * 1000;
}

function quickestRun(project: Project, check: Check): number {
  return readRecord<{ ms: number }>(finishedMark(project, check))?.ms ?? Infinity;
}

function finishedMark({ root }: Project, check: Check): string {
  return projectStatePath(root, "finished", `${nameFor(keyOf(check))}.json`);
}

function fileOf({ root }: Project, check: Check): string {
  return projectStatePath(root, "results", `${nameFor(keyOf(check))}.json`);
}

function entriesOf(project: Project, check: Check): Entry[] {
  const stored = readRecord<{ key: string; entries: Entry[] }>(fileOf(project, check));
  return stored?.key === keyOf(check) ? stored.entries : [];
}

function installState({ root }: Project, check: Check): string {
  const markers = [
    ...ENV_FILES,
    ...ECOSYSTEMS.flatMap(({ installMarkers = [] }) => installMarkers),
  ];
  const runtimes = ECOSYSTEMS.flatMap(({ runtime }) => runtime ?? []);
  const programs = [check.run.split(" ")[0], ...runtimes].flatMap((name) => which(name) ?? []);
  const stamps = foldersUp(join(root, check.folder), root)
    .flatMap((folder) => markers.flatMap((marker) => stampsAt(folder, marker)));
  return nameFor([...programs.map(stampOf), ...stamps].join());
}

/** A last `*` stands for the names in a folder, less the caches that running a check leaves. */
function stampsAt(folder: string, marker: string): string[] {
  const [parent, rest] = marker.split(/\/\*(?:\/|$)(.*)/);
  if (rest === undefined) return [stampOf(join(folder, marker))];
  const names = listFolder(join(folder, parent)).map(({ name }) => name);
  if (rest) return names.flatMap((name) => stampsAt(join(folder, parent, name), rest));
  return names.filter((name) => name[0] !== "." && !isCache(`${name}/`));
}

function stampOf(path: string): string {
  const stat = statOf(path);
  return `${stat?.size}:${stat?.mtime?.getTime()}`;
}
