// What files held before the turn, from git and from the copies that gate keeps.
import { join } from "@std/path";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Scope, Session } from "../model/project.ts";
import type { Change, Tree } from "../model/turn.ts";
import { hasCopy, keepCopy, readCopy } from "../state/copies.ts";
import { writePrivate } from "../state/records.ts";
import { exists, orUndefined, readBytes, remove } from "../system/files.ts";
import { gitBlobs, gitBytes } from "../system/git.ts";
import { nameFor } from "../system/hash.ts";
import { readSnapshot } from "./snapshot.ts";
import { readTree } from "./tree.ts";

/** Reads the tree, keeping private copies of uncommitted files. Undefined outside git. */
export async function readTreeWithCopies(scope: Scope, signal: AbortSignal) {
  if (!scope.project.gitFolder) return undefined;
  return await readTree(scope.project.root, signal, keepCopy);
}

/** A file's content in `tree`: null if it was absent, and undefined if that is not known. */
export async function bytesIn(
  scope: Scope,
  tree: Tree,
  path: string,
): Promise<Uint8Array | null | undefined> {
  const dirty = tree.files.find((file) => file.path === path);
  if (dirty) return dirty.id === null ? null : copyOf(scope, dirty.id.split(":")[1]);
  if (!tree.head) return null;
  return await gitBytes(scope.project.root, ["cat-file", "blob", `${tree.head}:${path}`])
    .catch(() => null);
}

/** The text that each changed file had, as {@linkcode textBeforeTurn} gives it for one. */
export async function textsBefore(scope: Scope, changes: Change[]) {
  const blobs = changes.map(({ from }) => from?.match(/^100\d{3}:(\w+)$/)?.[1]);
  const committed = blobs.filter((blob) => blob && !hasCopy(blob)) as string[];
  const contents = await gitBlobs(scope.project.root, committed);
  return await Promise.all(changes.map(({ path, from }, index) => {
    if (from === undefined) return textBeforeTurn(scope, path);
    const blob = blobs[index];
    return from === null
      ? null
      : decode(blob ? contents.get(blob) ?? copyOf(scope, blob) : undefined);
  }));
}

/** Keeps a file as it is before its first edit in this turn, for where there is no tree. */
export function keepOriginal(scope: Scope, path: string): void {
  const copy = originalPath(scope, path);
  if (exists(copy) || exists(`${copy}.absent`)) return;
  const file = join(scope.project.root, path);
  const bytes = readBytes(file, MAX_FILE_BYTES);
  if (bytes) orUndefined(() => writePrivate(copy, bytes));
  else if (!exists(file)) orUndefined(() => writePrivate(`${copy}.absent`, ""));
}

export function dropOriginals(session: Session): void {
  remove(session.path("originals"));
}

/**
 * A file's text before this turn touched it: null if it was absent, undefined if that is not
 * known. `reported` is the agent's own word on it, used where gate kept nothing.
 */
export async function textBeforeTurn(
  scope: Scope,
  path: string,
  reported?: string | null,
): Promise<string | null | undefined> {
  const tree = readSnapshot(scope)?.tree;
  if (tree) return decode(await bytesIn(scope, tree, path));
  const copy = originalPath(scope, path);
  if (exists(`${copy}.absent`)) return null;
  const original = decode(readBytes(copy)) ?? reported;
  if (original !== undefined || !scope.project.gitFolder) return original;
  return decode(await bytesIn(scope, { head: "HEAD", files: [] }, path));
}

function decode(bytes?: Uint8Array | null): string | null | undefined {
  return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** A session that version 0.1.0 began has its copies in its own folder. */
function copyOf({ session, project }: Scope, blob: string): Uint8Array | undefined {
  return readCopy(blob) ?? readBytes(session.projectPath(project.root, "copies", blob));
}

function originalPath({ session, project }: Scope, path: string): string {
  return session.path("originals", nameFor(join(project.root, path)));
}
