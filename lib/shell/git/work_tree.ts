// The uncommitted files of one working tree, as the commands of a shell text leave them.
import { join, relative, resolve } from "@std/path";
import type { Project } from "../../model/project.ts";
import { isFile, linkStatOf } from "../../system/files.ts";
import { contentId, disarmingEnv, git } from "../../system/git.ts";
import { wildcard } from "../wildcard.ts";
import { isKnown } from "../words.ts";

/** A content, as `mode:blob`. One that only the disk holds is `ON_DISK`, and an absent one null. */
export type ContentId = string | null;
export const ON_DISK = "on disk";

interface Contents {
  head: ContentId;
  index: ContentId;
  work: ContentId;
}

/** A file that differs from HEAD, or a folder that git lists whole: ignored, or a repository. */
export interface DirtyEntry extends Contents {
  /** Absolute. */
  file: string;
  /** The contents before the text. */
  before: Contents;
  isIgnored: boolean;
  isUnmerged: boolean;
  hasNewMode: boolean;
  /** The text commits it, but goes on even if that fails. */
  mayBeUncommitted?: boolean;
  /** A command has then written over it. */
  isAtRisk?: boolean;
  /** The contents that a command has thrown away. False where it may have spared this file. */
  discarded: Map<ContentId, boolean>;
  /** The contents that a stash holds, or the commit that is checked out in their place. */
  elsewhere: Set<ContentId>;
}

export interface Lookup {
  /** Ignored files are wanted too. */
  ignored?: boolean;
  submodules?: boolean;
}

const NOT_IN_GIT: Contents = { head: null, index: null, work: ON_DISK };
const STATUS = ["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"];
/** Past this many lookups or paths, one look at the whole tree is quicker. */
const MAX_NARROW = { lookups: 4, paths: 100 };

export class WorkTree {
  readonly entries = new Map<string, DirtyEntry>();
  readonly #listings = new Map<string, Promise<DirtyEntry[]>>();
  readonly #diffs = new Map<string, Promise<string>>();
  #env?: Promise<Record<string, string>>;

  constructor(readonly project: Project) {}

  /** Runs a git command that only reads. In an untrusted repository, no filter of its own runs. */
  async ask(args: string[], folder = this.project.root, input?: string): Promise<string> {
    const { root, trusted } = this.project;
    const env = trusted ? {} : await (this.#env ??= disarmingEnv(root));
    return await git(folder, args, { trusted, input, env: { ...env, LC_ALL: "C" } });
  }

  /** The entries that pathspecs in `folder` match. None, or one that is unknown, matches all. */
  async matching(pathspecs: string[], folder: string, lookup: Lookup = {}): Promise<DirtyEntry[]> {
    if (!pathspecs.length || !pathspecs.every(isKnown)) return await this.#list([], folder, lookup);
    const isFew = this.#listings.size < MAX_NARROW.lookups && pathspecs.length < MAX_NARROW.paths;
    const hasMagic = pathspecs.some((spec) => spec[0] === ":" && !spec.startsWith(":(literal)"));
    if (isFew || hasMagic) return await this.#list(pathspecs, folder, lookup);
    const paths = new Set(pathspecs.map((spec) => resolve(folder, spec.replace(":(literal)", ""))));
    const globs = pathspecs.filter((spec) => /^[^:]*[*?[]/.test(spec))
      .map((spec) => wildcard(resolve(folder, spec)));
    const all = await this.#list([], folder, lookup);
    if (!globs.length && [...paths].every(isFile)) {
      return [...paths].flatMap((path) => this.entries.get(path) ?? []).filter((entry) =>
        lookup.ignored || !entry.isIgnored
      );
    }
    return all.filter(({ file }) =>
      isUnderAny(paths, file) || globs.some((glob) => glob?.test(file))
    );
  }

  /** The entries at or below these absolute paths, ignored ones too. */
  async below(paths: string[]): Promise<DirtyEntry[]> {
    const { root } = this.project;
    const pathspecs = paths.map((path) => `:(literal)${relative(root, path) || "."}`);
    const listed = await this.matching(pathspecs, root, { ignored: true, submodules: true });
    const wanted = new Set(paths);
    // Git lists an ignored folder whole, even where only a part of it was asked for.
    const ignored = new Set(
      [...this.entries.values()].filter((e) => e.isIgnored).map((e) => e.file),
    );
    const parts = paths.filter((path) => isUnderAny(ignored, path) && linkStatOf(path))
      .map((path) => this.#entry(path, NOT_IN_GIT, "!"));
    return [...new Set([...listed.filter(({ file }) => isUnderAny(wanted, file)), ...parts])];
  }

  /** Entries for paths that git has said are untracked and not ignored, with no further look. */
  untracked(paths: string[]): DirtyEntry[] {
    return paths.map((path) => this.#entry(path, NOT_IN_GIT, "?"));
  }

  /** The untracked and ignored entries that stand where `revision` has a file and HEAD has none. */
  async inTheWayOf(revision?: string): Promise<DirtyEntry[]> {
    const added = (await this.#compare(revision)).filter(({ head }) => head === null);
    const paths = added.map(({ file }) => file).filter(linkStatOf);
    return paths.length ? await this.below(paths) : [];
  }

  /** What `revision` has in place of HEAD's content, by file. Empty when git does not know it. */
  async differences(revision?: string): Promise<Map<string, ContentId>> {
    return new Map((await this.#compare(revision)).map(({ file, id }) => [file, id]));
  }

  async #compare(revision = "HEAD") {
    if (/^(HEAD|@|-.+)$/.test(revision) || !isKnown(revision)) return [];
    const sides = ["HEAD", revision === "-" ? "@{-1}" : revision];
    const args = ["diff-tree", "-r", "-z", "--no-renames", ...sides, "--"];
    if (!this.#diffs.has(revision)) this.#diffs.set(revision, this.ask(args).catch(() => ""));
    const rows = (await this.#diffs.get(revision)!).matchAll(
      /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g,
    );
    return [...rows].map(([, oldMode, mode, oldBlob, blob, path]) => (
      {
        file: join(this.project.root, path),
        head: contentId(oldMode, oldBlob),
        id: contentId(mode, blob),
      }
    ));
  }

  #list(pathspecs: string[], folder: string, lookup: Lookup): Promise<DirtyEntry[]> {
    const args = [
      ...STATUS,
      `--ignored=${lookup.ignored ? "matching" : "no"}`,
      `--ignore-submodules=${lookup.submodules ? "none" : "all"}`,
      "--",
      ...pathspecs,
    ];
    const key = JSON.stringify([args, pathspecs.length && folder]);
    if (!this.#listings.has(key)) {
      // A pathspec that git refuses here stops the real command too.
      const listing = this.ask(args, folder).catch((error) => {
        if (!/pathspec|outside repository/.test(String(error))) throw error;
        return "";
      });
      this.#listings.set(key, listing.then((text) => this.#read(text)));
    }
    return this.#listings.get(key)!;
  }

  /** A file that is gone from the index but still on disk has two lines. */
  #read(listing: string): DirtyEntry[] {
    const rows = new Map<string, [Contents, string, boolean]>();
    for (const line of listing.split("\0").filter((line) => /^[1u?!] /.test(line))) {
      const fields = line.split(" ");
      const [kind, state] = fields;
      const path = fields.slice({ 1: 8, u: 10 }[kind] ?? 1).join(" ").replace(/\/$/, "");
      const head = kind === "1"
        ? contentId(fields[3], fields[6])
        : kind === "u"
        ? contentId(fields[4], fields[8])
        : rows.get(path)?.[0].head ?? null;
      const index = kind === "1" ? contentId(fields[4], fields[7]) : kind === "u" ? ON_DISK : null;
      const isAsStaged = kind === "1" && state[1] === ".";
      const work = isAsStaged ? index : kind === "1" && state[1] === "D" ? null : ON_DISK;
      const hasNewMode = kind === "1" && fields[3] !== fields[5];
      // `git add -N` tracks a file and stages nothing of it.
      rows.set(path, [{ head, index: state === ".A" ? "" : index, work }, kind, hasNewMode]);
    }
    return [...rows].map(([path, row]) => this.#entry(join(this.project.root, path), ...row));
  }

  #entry(file: string, before: Contents, kind: string, hasNewMode = false): DirtyEntry {
    const marks = { isIgnored: kind === "!", isUnmerged: kind === "u", hasNewMode };
    const entry: DirtyEntry = this.entries.get(file) ??
      { file, ...before, before, ...marks, discarded: new Map(), elsewhere: new Set() };
    this.entries.set(file, entry);
    return entry;
  }
}

/** Puts `id` in the index or on disk, and notes what that throws away. */
export function overwrite(entry: DirtyEntry, place: "index" | "work", id: ContentId, sure = true) {
  const old = entry[place];
  entry.isAtRisk ||= entry.mayBeUncommitted;
  if (old && old !== id) entry.discarded.set(old, sure || !!entry.discarded.get(old));
  entry[place] = id;
}

export function isTracked({ head, index }: DirtyEntry): boolean {
  return head !== null || index !== null;
}

function isUnderAny(paths: Set<string>, file: string): boolean {
  for (let end = file.length; end > 0; end = file.lastIndexOf("/", end - 1)) {
    if (paths.has(file.slice(0, end))) return true;
  }
  return false;
}
