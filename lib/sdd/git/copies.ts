// Copies of the person's files, for as long as an agent could destroy them.
import { dirname, join } from "@std/path";
import { makePrivateFolder, projectStatePath } from "../../state/records.ts";
import { linkStatOf, listFolder, remove } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { messageOf } from "../../system/user_error.ts";
import { listed } from "../../text/wording.ts";
import { Stopped } from "../run.ts";

export const ABSENT = "absent";
const MAX_COPIED_BYTES = 2 ** 30;
const WAY_OUT = "Commit, move or ignore what you can, then run this command again.";

/** A file as it was at one time. A folder, such as a submodule, has no stamp and no copy. */
export interface Version {
  path: string;
  stamp?: string;
}

export function stampOf(root: string, path: string): string | undefined {
  const stat = linkStatOf(join(root, path));
  if (stat?.isDirectory) return undefined;
  return stat ? `${stat.size} ${stat.mtime?.getTime()} ${stat.mode}` : ABSENT;
}

/** Makes the copies that are missing, and drops all others. No agent may start without them. */
export function keepCopies(root: string, versions: Version[]): void {
  const files = versions.filter(hasContent).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (files.reduce((total, file) => total + sizeOf(file), 0) > MAX_COPIED_BYTES) {
    throw new Stopped(
      "Gate copies your uncommitted files before an agent starts, and they take over 1 GB. " +
        `The largest: ${listed(files.map(({ path }) => path), 3)}. ${WAY_OUT}`,
    );
  }
  const missing = new Map(files.map((file) => [nameOf(file), file.path]));
  for (const { name } of listFolder(copiesPath(root))) {
    if (!missing.delete(name)) remove(copiesPath(root, name));
  }
  for (const [name, path] of missing) {
    try {
      makePrivateFolder(copiesPath(root));
      copy(join(root, path), copiesPath(root, "partial"));
      Deno.renameSync(copiesPath(root, "partial"), copiesPath(root, name));
    } catch (error) {
      throw new Stopped(`Cannot copy your uncommitted ${path}: ${messageOf(error)}. ${WAY_OUT}`);
    }
  }
}

/** Makes the file what it was, and says whether that was possible. */
export function restore(root: string, version: Version): boolean {
  if (version.stamp !== ABSENT && !hasCopy(root, version)) return false;
  const file = join(root, version.path);
  remove(file);
  if (version.stamp === ABSENT) return true;
  try {
    Deno.mkdirSync(dirname(file), { recursive: true });
    copy(copiesPath(root, nameOf(version)), file);
    return true;
  } catch {
    return false;
  }
}

/** Puts the copy where it stays until the person deletes it, and gives that path. */
export function setAside(root: string, version: Version): string | undefined {
  if (!hasCopy(root, version)) return undefined;
  const kept = projectStatePath(root, "sdd", "kept", nameOf(version).slice(-8), version.path);
  makePrivateFolder(dirname(kept));
  remove(kept);
  copy(copiesPath(root, nameOf(version)), kept);
  return kept;
}

export function copiesPath(root: string, ...name: string[]): string {
  return projectStatePath(root, "sdd", "copies", ...name);
}

function copy(from: string, to: string): void {
  if (Deno.lstatSync(from).isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), to);
  else Deno.copyFileSync(from, to);
}

function hasCopy(root: string, version: Version): boolean {
  return !!linkStatOf(copiesPath(root, nameOf(version)));
}

const hasContent = ({ stamp }: Version) => !!stamp && stamp !== ABSENT;
export const sizeOf = ({ stamp = "" }: Version) => parseInt(stamp) || 0;
const nameOf = ({ path, stamp }: Version) => nameFor(`${stamp} ${path}`);
