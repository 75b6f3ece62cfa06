// Fills a copy with all that a check can reach: sources, installs, ignored files, git and neighbours.
import { basename, join, resolve } from "@std/path";
import {
  installFinder,
  isBuildOutput,
  isCache,
  isInstallFolder,
  isInstallIndex,
} from "../../catalog/paths.ts";
import { exists, foldersUp, linkStatOf, listFolder, statOf } from "../../system/files.ts";
import { git, gitFields, tryGit } from "../../system/git.ts";
import { entriesBelow, ignoredPaths } from "../../turn/unseen.ts";
import { Mirror } from "./mirror.ts";

/** An ignored folder with more than this is shared, not copied. */
const MAX_IGNORED = { files: 5000, bytes: 64 * 2 ** 20 };
const MAX_COPIED_INSTALL_BYTES = 64 * 2 ** 10;
/** How many folders above the project the copy has too, and how many entries of each. */
export const LEVELS_ABOVE = 3;
const MAX_NEIGHBOURS = 1000;

export interface Filling {
  /** An ignored file that was written after this may be the turn's work, so its folder is left out. At 0, all are but `.env` files. */
  since: number;
  /** The check will write to ignored folders, so none is shared. */
  isolated?: boolean;
  signal: AbortSignal;
}

/** Copies the working tree as it is now. Gives the ignored paths that it left out. */
export async function fillCopy(mirror: Mirror, { since, isolated, signal }: Filling) {
  const { original } = mirror;
  const leftOut: string[] = [];
  const installOf = installFinder(original);

  /** Only the folders that list what is installed are the copy's own, for their links' sake. */
  function shareInstall(path: string, stat: Deno.FileInfo): void {
    if (!stat.isDirectory) {
      const isShared = stat.size > MAX_COPIED_INSTALL_BYTES && !isInstallIndex(path);
      return isShared ? mirror.share(path) : mirror.copy(path, stat);
    }
    mirror.copy(path, stat);
    for (const { name, isDirectory } of listFolder(join(original, path))) {
      const inner = `${path}/${name}`;
      if (isDirectory && isCache(`${inner}/`)) continue;
      if (isDirectory && !isInstallIndex(inner)) mirror.share(inner);
      else shareInstall(inner, Deno.lstatSync(join(original, inner)));
    }
  }

  /** Whole or not at all: half of a build could pass for a finished one. */
  function carryIgnored(top: string): void {
    const entries = [];
    let bytes = 0;
    for (const { path, stat } of entriesBelow(original, top)) {
      const isLarge = entries.length >= MAX_IGNORED.files ||
        (bytes += stat.size) > MAX_IGNORED.bytes;
      if (isLarge && !isolated && !isBuildOutput(top)) return mirror.share(top);
      const isRecent = since ? stat.mtime!.getTime() > since : !isEnvFile(path);
      if (isLarge || isRecent) return void leftOut.push(top);
      entries.push({ path, stat });
    }
    for (const { path, stat } of entries) mirror.copy(path, stat);
  }

  async function copyRepository(folder: string): Promise<void> {
    const place = join(original, folder);
    const [ignored, listed] = await Promise.all([
      ignoredPaths(place, signal),
      gitFields(place, ["ls-files", "-zco", "--exclude-standard"], { signal }),
      makeRepository(place, join(mirror.root, folder)),
    ]);
    const installs = new Set(
      listed.flatMap((path) => installOf(join(folder, path))?.slice(folder.length) ?? []),
    );
    // Git lists a repository of its own as a folder, and the snapshot does not cover it.
    const { nested = [], seen = [] } = Object.groupBy(
      new Set(listed),
      (path) => path.endsWith("/") ? "nested" : "seen",
    );
    for (
      const path of [...ignored, ...nested, ...installs].map((each) =>
        join(folder, each.replace(/\/$/, ""))
      )
    ) {
      const stat = statOf(join(original, path));
      if (stat?.isDirectory && isInstallFolder(original, path)) shareInstall(path, stat);
      else carryIgnored(path);
    }
    // Sources come last, so that no build output looks newer than they do.
    for (const path of seen.map((each) => join(folder, each))) {
      const stat = installOf(path) ? undefined : linkStatOf(join(original, path));
      if (stat?.isDirectory && exists(join(original, path, ".git"))) await copyRepository(path);
      else if (stat?.isSymlink && isInstallFolder(original, path)) {
        shareInstall(path, statOf(join(original, path)) ?? stat);
      } else if (stat) mirror.copy(path, stat);
    }
  }

  await copyRepository("");
  linkNeighbours(mirror);
  return leftOut;
}

function isEnvFile(path: string): boolean {
  return basename(path).startsWith(".env");
}

/** Tests reach for `../shared`, and programs look upwards for settings and packages. */
function linkNeighbours({ original, root }: Mirror): void {
  const copies = foldersUp(root);
  foldersUp(original).slice(1, LEVELS_ABOVE + 1).forEach((above, level) => {
    for (const { name } of listFolder(above).slice(0, MAX_NEIGHBOURS)) {
      const link = join(copies[level + 1], name);
      if (name !== ".git" && !linkStatOf(link)) Deno.symlinkSync(join(above, name), link);
    }
  });
}

/** A repository with the original's refs, remotes and objects, in which a write stays. */
async function makeRepository(original: string, copy: string): Promise<void> {
  const ask = (...args: string[]) => tryGit(original, args);
  const [about = "", refs, head, settings = ""] = await Promise.all([
    ask("rev-parse", "--show-object-format", "--git-common-dir", "--git-path", "index"),
    ask("for-each-ref", "--format=%(objectname) %(refname)"),
    ask("symbolic-ref", "HEAD").then(async (ref) =>
      ref ? `ref: ${ref}` : await ask("rev-parse", "HEAD")
    ),
    ask("config", "--local", "--get-regexp", String.raw`^(user\.|remote\..*\.url)`),
  ]);
  const [format, common, index] = about.split("\n");
  Deno.mkdirSync(copy, { recursive: true });
  await git(copy, ["init", "-q", "--template=", `--object-format=${format}`]);
  for (const line of settings.split("\n").filter(Boolean)) {
    await git(copy, ["config", "--add", ...line.split(/ (.*)/, 2)]);
  }
  const write = (name: string, text = "") =>
    Deno.writeTextFileSync(join(copy, ".git", name), text && `${text}\n`);
  write("objects/info/alternates", resolve(original, common, "objects"));
  // .NET's build refuses the file without its header.
  write("packed-refs", refs && `# pack-refs with: \n${refs}`);
  write("HEAD", head);
  for (
    const file of [resolve(original, index), resolve(original, common, "shallow")].filter(exists)
  ) {
    Deno.copyFileSync(file, join(copy, ".git", basename(file)));
  }
}
