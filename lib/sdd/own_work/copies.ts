// The person's files, kept for as long as an agent could destroy them. A copy outlasts any change.
// A hard link only outlasts the file's removal, but costs nothing, whatever the size.
import { dirname, join } from "@std/path";
import { isLeftover } from "../../catalog/paths.ts";
import type { Project } from "../../model/project.ts";
import { makePrivateFolder, projectStatePath } from "../../state/records.ts";
import { linkStatOf, listFolder, orUndefined, remove } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { listed } from "../../text/wording.ts";
import { Stopped } from "../run.ts";

export const ABSENT = "absent";
/** Where the links lie when gate's state is on another file system than the project. */
export const LINKS_IN_GIT = "gate-links";
const MAX_COPIED = { bytes: 2 ** 30, files: 20_000 };

/** A file or folder as it was at one time. */
export interface Version {
  /** From the project's root. */
  path: string;
  /** `size time mode`, `folder mode` or {@linkcode ABSENT}. */
  stamp: string;
  /** Differs for another file under the same name. */
  inode?: string;
  /** The outermost ignored path that it is, or lies in. */
  top?: string;
  /** Ignored, and neither a secret, a database nor a plan. A tool may write it anew. */
  minor?: boolean;
  /** It lies in this folder, which is put back only when all of it has gone. */
  whole?: string;
}

/** Undefined for a socket or the like. */
export function versionOnDisk(root: string, path: string): Version | undefined {
  const stat = linkStatOf(`${root}/${path}`);
  if (!stat) return { path, stamp: ABSENT };
  if (stat.isDirectory) return { path, stamp: `folder ${stat.mode}` };
  if (!stat.isFile && !stat.isSymlink) return undefined;
  const stamp = `${stat.size} ${stat.mtime?.getTime()} ${stat.mode}`;
  return { path, stamp, inode: `${stat.ino}-${stat.birthtime?.getTime()}` };
}

export const hasContent = ({ stamp }: Version) => /^\d/.test(stamp);
export const sizeOf = ({ stamp }: Version) => parseInt(stamp) || 0;

export class Copies {
  readonly #root: string;
  readonly #copies: string;
  readonly #links: string[];

  constructor({ root, gitFolder = join(root, ".git") }: Project) {
    this.#root = root;
    this.#copies = projectStatePath(root, "sdd", "copies");
    this.#links = [projectStatePath(root, "sdd", "links"), join(gitFolder, LINKS_IN_GIT)];
  }

  /** Keeps `versions` and drops all others. Gives the ignored files that it cannot keep. */
  keep(versions: Version[]): string[] {
    const stale = new Set(
      [this.#copies, ...this.#links]
        .flatMap((folder) => listFolder(folder).map(({ name }) => `${folder}/${name}`)),
    );
    const wanted = new Set<string>();
    const make = (kept: string, write: (to: string) => void) => {
      const isThere = stale.has(kept) || wanted.has(kept) || attempt(() => write(kept)) ||
        !linkStatOf(dirname(kept)) &&
          attempt(() => (makePrivateFolder(dirname(kept)), write(kept)));
      if (isThere) wanted.add(kept);
      return isThere;
    };
    const room = { ...MAX_COPIED };
    const copy = (file: Version) => {
      if (sizeOf(file) > room.bytes || !room.files) return false;
      room.bytes -= sizeOf(file);
      room.files--;
      return make(this.#copyOf(file), (to) => copyFile(join(this.#root, file.path), to));
    };
    const link = (file: Version) =>
      this.#linksOf(file).some((kept) =>
        make(kept, (to) => Deno.linkSync(`${this.#root}/${file.path}`, to))
      );

    const rank = ({ whole, minor }: Version) => whole ? 2 : minor ? 1 : 0;
    const unkept = versions.filter(hasContent)
      .sort((a, b) => rank(a) - rank(b) || sizeOf(a) - sizeOf(b))
      .filter((file) => {
        const linkIsEnough = file.whole || file.minor && isLeftover(file.path);
        return !(linkIsEnough ? link(file) || copy(file) : copy(file) || link(file));
      });
    for (const kept of stale) if (!wanted.has(kept)) remove(kept);

    const work = unkept.filter(({ top, whole }) => !top && !whole).map(({ path }) => path);
    if (!work.length) return [...new Set(unkept.map(({ top, whole }) => whole ?? top!))];
    throw new Stopped(
      `Cannot keep a copy of your uncommitted ${listed(work, 3)}, so no agent starts. ` +
        "Commit, move or ignore what you can, then run this command again.",
    );
  }

  /** Where the version's content is, if it has been kept. */
  find(version: Version): string | undefined {
    return [this.#copyOf(version), ...this.#linksOf(version)].find((kept) => linkStatOf(kept));
  }

  /** Makes the file what it was, and says whether that was possible. A folder in its place stays. */
  restore(version: Version): boolean {
    const file = join(this.#root, version.path);
    const fields = version.stamp.split(" ").map(Number);
    const [time, mode] = [new Date(fields[1]), fields.at(-1)! & 0o7777];
    if (version.stamp === ABSENT) return attempt(() => Deno.removeSync(file));
    if (!hasContent(version)) {
      return attempt(() => Deno.mkdirSync(file, { recursive: true, mode }));
    }
    const kept = this.find(version);
    return !!kept && attempt(() => {
      Deno.mkdirSync(dirname(file), { recursive: true });
      if (kept !== this.#copyOf(version) && !linkStatOf(file)) return Deno.linkSync(kept, file);
      copyFile(kept, file);
      if (Deno.lstatSync(file).isSymlink) return;
      Deno.chmodSync(file, mode);
      Deno.utimeSync(file, time, time);
    });
  }

  /** Puts a copy of `from` where it stays until the person deletes it, and gives that path. */
  setAside(version: Version, from = this.find(version)): string | undefined {
    const kept = join(keptFolder(this.#root), nameFor(version.stamp).slice(-8), version.path);
    const isKept = from && attempt(() => (makePrivateFolder(dirname(kept)), copyFile(from, kept)));
    return isKept ? kept : undefined;
  }

  drop(): void {
    for (const folder of [this.#copies, ...this.#links]) remove(folder);
  }

  #copyOf({ path, stamp }: Version): string {
    return `${this.#copies}/${nameFor(`${stamp} ${path}`)}`;
  }

  #linksOf({ inode }: Version): string[] {
    return inode ? this.#links.map((folder) => `${folder}/${inode}`) : [];
  }
}

export function keptFolder(root: string): string {
  return projectStatePath(root, "sdd", "kept");
}

/** A kill leaves no half of a file under its name. */
function copyFile(from: string, to: string): void {
  const partial = join(dirname(to), ".gate-0.tmp");
  remove(partial);
  try {
    if (Deno.lstatSync(from).isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), partial);
    else Deno.copyFileSync(from, partial);
    Deno.renameSync(partial, to);
  } finally {
    remove(partial);
  }
}

function attempt(work: () => void): boolean {
  return orUndefined(() => (work(), true)) ?? false;
}
