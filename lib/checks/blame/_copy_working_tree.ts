import { basename, join } from "@std/path";
import { isCache, isInstalled } from "../../catalog/paths.ts";
import type { TurnScope } from "../../model/gates.ts";
import { exists, isInside, linkStatOf, listFolder, statOf } from "../../system/files.ts";
import { gitFields } from "../../system/git.ts";
import type { Mirror } from "./_mirror.ts";

/** The most that is carried of ignored files other than installs, and of each such folder. */
const MAX_IGNORED = { files: 5000, bytes: 64 * 2 ** 20 };
/** A write can pass through a hard link, so only the huge binaries of an install are shared. */
const SHARED_ABOVE_BYTES = 16 * 2 ** 20;

type Entry = [path: string, stat: Deno.FileInfo];

/** Copies the working tree as it is now, with the ignored files that are untouched `since`. */
export async function copyWorkingTree(mirror: Mirror, since: number, context: TurnScope) {
  const { original } = mirror;
  const isTouched = (stat: Deno.FileInfo) => (stat.mtime?.getTime() ?? Infinity) > since;
  const edited = context.turn.tools.flatMap((use) => use.files ?? []);

  function copyInstall(folder: string): void {
    for (const [path, stat] of walk(original, folder, statOf(join(original, folder)))) {
      if (!stat.isDirectory && isTouched(stat)) throw new Error(`${path} changed in this turn`);
      mirror.copy(path, stat, stat.size > SHARED_ABOVE_BYTES);
    }
  }

  /** Whole or not at all: half of a build could pass for a finished one. */
  function copyIgnored(top: string): void {
    const entries: Entry[] = [];
    const left = { ...MAX_IGNORED };
    if (edited.some((file) => isInside(join(original, top), file))) {
      throw new Error(`${top}, which git ignores, was edited in this turn`);
    }
    for (const [path, stat] of walk(original, top)) {
      if (isTouched(stat) && basename(top).startsWith(".env")) {
        throw new Error(`${path} changed in this turn`);
      }
      if (isTouched(stat) || !spend(left, stat)) return;
      entries.push([path, stat]);
    }
    for (const entry of entries) mirror.copy(...entry);
  }

  async function copyRepository(folder: string): Promise<void> {
    const list = async (...flags: string[]) => {
      const args = ["ls-files", "-z", "--others", "--exclude-standard", ...flags];
      const paths = await gitFields(join(original, folder), args, { signal: context.signal });
      return [...new Set(paths)].sort().map((path) => join(folder, path));
    };
    const [ignored, seen] = await Promise.all([list("--ignored", "--directory"), list("--cached")]);
    // Git does not look into a repository of its own, so the snapshot does not cover one.
    const unseen = outermost([...ignored, ...seen.filter((path) => path.endsWith("/"))]);
    for (const path of unseen) (isInstall(original, path) ? copyInstall : copyIgnored)(path);
    // Sources come last, so that no build output looks newer than they do.
    for (const path of seen.filter((path) => !path.endsWith("/"))) {
      const stat = linkStatOf(join(original, path));
      if (stat?.isDirectory && exists(join(original, path, ".git"))) await copyRepository(path);
      else if (stat?.isSymlink && isInstall(original, path)) copyInstall(path);
      else if (stat) mirror.copy(path, stat);
    }
  }

  await copyRepository("");
}

function isInstall(root: string, path: string): boolean {
  return isInstalled(basename(path)) || exists(join(root, path, "pyvenv.cfg"));
}

/** Git lists both a folder and its files where a `.gitignore` inside it covers them all. */
function outermost(paths: string[]): string[] {
  let folder = "\0";
  return paths.sort().filter((path) => {
    if (path.startsWith(folder)) return false;
    if (path.endsWith("/")) folder = path;
    return true;
  }).map((path) => path.replace(/\/$/, ""));
}

function* walk(root: string, path: string, stat = linkStatOf(`${root}/${path}`)): Generator<Entry> {
  if (!stat || isCache(`${path}/`)) return;
  yield [path, stat];
  if (!stat.isDirectory) return;
  for (const { name } of listFolder(`${root}/${path}`)) yield* walk(root, `${path}/${name}`);
}

/** Takes one file from an allowance, and says whether it covered that. */
function spend(left: { files: number; bytes: number }, { size }: Deno.FileInfo): boolean {
  return --left.files >= 0 && (left.bytes -= size) >= 0;
}
