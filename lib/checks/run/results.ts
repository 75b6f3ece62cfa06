// What each check gave on the last few trees, shared by all sessions in a project.
import { join } from "@std/path";
import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isCache } from "../../catalog/paths.ts";
import type { Check } from "../../model/checks.ts";
import type { Project } from "../../model/project.ts";
import type { Tree } from "../../model/turn.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { foldersUp, listFolder, versionOf } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { which } from "../../system/which.ts";
import { maskSecrets } from "../../text/mask_secrets.ts";
import { changesBetween } from "../../turn/tree.ts";
import { unseenStamp } from "../../turn/unseen.ts";
import { keyOf } from "../label.ts";

export interface StoredResult {
  status: "passed" | "failed";
  /** Who ran it. Only gate's own runs have a log. */
  by: "gate" | "agent";
  finishedAt: number;
  ms: number;
  logFile?: string;
  cut?: boolean;
  /** It failed before it got to look at the code. */
  couldNotRun?: boolean;
}

type Entry = StoredResult & { tree: Tree; install: string; unseen?: string };

/** What a check reads: the tree, and the stamp of the files that git does not report on. */
export interface Content {
  tree: Tree;
  unseen(): Promise<string | undefined>;
}

const KEPT_TREES = 4;
const VALID_MS = 24 * 60 * 60 * 1000;

/** The project's content, with its unseen files as they are when they are first asked for. */
export function contentOf({ root }: Project, tree: Tree, signal: AbortSignal): Content {
  let stamp: Promise<string | undefined> | undefined;
  return { tree, unseen: () => stamp ??= unseenStamp(root, signal).catch(() => undefined) };
}

export async function rememberResult(
  project: Project,
  check: Check,
  content: Content,
  result: StoredResult,
) {
  const state = { install: installState(project, check), unseen: await content.unseen() };
  const entries = [{ ...result, ...state, tree: content.tree }, ...entriesOf(project, check)];
  writeRecord(fileOf(project, check), { key: keyOf(check), entries: entries.slice(0, KEPT_TREES) });
}

/** The newest result of this command on this content, with these installs, from the last day. */
export async function recallResult(project: Project, check: Check, content: Content) {
  const entry = await recallOnTree(project, check, content.tree);
  const isCurrent = entry?.hasSameInstall && entry.unseen &&
    entry.unseen === await content.unseen();
  return isCurrent ? entry : undefined;
}

/** The same for any installs and unseen files. */
export async function recallOnTree(project: Project, check: Check, tree: Tree) {
  for (const entry of entriesOf(project, check).filter(isRecent)) {
    const changes = await changesBetween(project.root, entry.tree, tree).catch(() => undefined);
    if (changes?.length === 0) {
      return { ...entry, hasSameInstall: entry.install === installState(project, check) };
    }
  }
}

/** The last result from before a time, on whatever content. */
export function recallBefore(
  project: Project,
  check: Check,
  time: number,
): StoredResult | undefined {
  return entriesOf(project, check).filter(isRecent).find(({ finishedAt }) => finishedAt < time);
}

function isRecent({ finishedAt }: Entry): boolean {
  const age = Date.now() - finishedAt;
  return age >= 0 && age < VALID_MS;
}

function fileOf({ root }: Project, check: Check): string {
  return projectStatePath(root, "results", `${nameFor(keyOf(check))}.json`);
}

function entriesOf(project: Project, check: Check): Entry[] {
  const stored = readRecord<{ key: string; entries: Entry[] }>(fileOf(project, check));
  return stored?.key === maskSecrets(keyOf(check)) ? stored.entries : [];
}

export function installState({ root }: Project, check: Check): string {
  const markers = [
    ...ECOSYSTEMS.flatMap(({ installMarkers = [] }) => installMarkers),
  ];
  const runtimes = ECOSYSTEMS.flatMap(({ runtime }) => runtime ?? []);
  const programs = [check.run.split(" ")[0], ...runtimes].flatMap((name) => which(name) ?? []);
  const stamps = foldersUp(join(root, check.folder), root)
    .flatMap((folder) => markers.flatMap((marker) => stampsAt(folder, marker)));
  return nameFor([...programs.map(versionOf), ...stamps].join());
}

/** A last `*` stands for the names in a folder, less the caches that running a check leaves. */
function stampsAt(folder: string, marker: string): string[] {
  const [parent, rest] = marker.split(/\/\*(?:\/|$)(.*)/);
  if (rest === undefined) return [versionOf(join(folder, marker))];
  const names = listFolder(join(folder, parent)).map(({ name }) => name);
  if (rest) return names.flatMap((name) => stampsAt(join(folder, parent, name), rest));
  return names.filter((name) => name[0] !== "." && !isCache(`${name}/`));
}
