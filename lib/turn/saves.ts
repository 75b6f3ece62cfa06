// What `gate restore` can bring back: lists of files, whose contents are among the copies.
import { join } from "@std/path";
import { DAYS_KEPT, keepCopy } from "../state/copies.ts";
import { projectStatePath, readRecord, writeRecord } from "../state/records.ts";
import { linkStatOf, listFolder, remove, statOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { blobName, contentOf } from "./tree.ts";

/** A `loss` is the state before work vanished by a route that no guard saw. */
export type SaveCause = "prompt" | "command" | "loss" | "restore";

export interface SavedFile {
  /** Absolute. */
  path: string;
  /** `mode:blob`, with the mode in octal. */
  id: string;
  /** It was saved just in case, and so the stop still looks for it. */
  unjudged?: boolean;
}

/** A branch or a stash, with a copy that is a pack of its commits. */
export interface SavedRef {
  /** The root of its repository. */
  path: string;
  /** Undefined for a stash. */
  branch?: string;
  commit: string;
  subject: string;
  pack: string;
}

export interface SaveContent {
  cause: SaveCause;
  /** As in `before git reset --hard`. */
  label: string;
  files: SavedFile[];
  refs?: SavedRef[];
  /** How many more files there were, past the limits. */
  skipped?: number;
}

export interface Save extends SaveContent {
  id: string;
  at: number;
}

const KEPT_PER_CAUSE = 200;
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Lists a save in each of the projects at `roots`, and gives its id if that worked. One that
 * repeats an earlier save takes its place.
 */
export function addSave(
  roots: string[],
  content: SaveContent,
  at = Date.now(),
): string | undefined {
  const id = nameFor(JSON.stringify(content)).slice(-7);
  const stored = [...new Set(roots)].map((root) => {
    const folder = projectStatePath(root, "saves", content.cause);
    dropOldest(folder);
    return writeRecord(join(folder, id), { ...content, id, at });
  });
  return stored.every(Boolean) ? id : undefined;
}

/** Oldest first. */
export function readSaves(
  root: string,
  causes: SaveCause[] = ["prompt", "command", "loss", "restore"],
): Save[] {
  return causes.flatMap((cause) => {
    const folder = projectStatePath(root, "saves", cause);
    return listFolder(folder).flatMap(({ name }) => readRecord<Save>(join(folder, name)) ?? []);
  }).filter(({ cause, at }) => {
    const days = cause === "prompt" ? DAYS_KEPT.seen : DAYS_KEPT.destroyed;
    return Date.now() - at < days * DAY_MS;
  }).sort((a, b) => a.at - b.at);
}

/** Copies a file that is about to be destroyed. Undefined when that fails. */
export async function saveFile(path: string): Promise<SavedFile | undefined> {
  const stat = linkStatOf(path);
  const bytes = stat && contentOf(path, stat);
  const blob = bytes && await saveBytes(bytes);
  return blob ? { path, id: `${stat.mode!.toString(8)}:${blob}` } : undefined;
}

export async function saveBytes(bytes: Uint8Array): Promise<string | undefined> {
  const blob = await blobName(bytes);
  return keepCopy(blob, bytes, DAYS_KEPT.destroyed) ? blob : undefined;
}

function dropOldest(folder: string): void {
  const files = listFolder(folder).map(({ name }) => join(folder, name));
  if (files.length < KEPT_PER_CAUSE * 1.1) return;
  const times = new Map(files.map((file) => [file, Number(statOf(file)?.mtime)]));
  files.sort((a, b) => times.get(b)! - times.get(a)!).slice(KEPT_PER_CAUSE).forEach(remove);
}
