import { concat } from "@std/bytes";
import { join } from "@std/path";
import { installFinder, isCache } from "../catalog/paths.ts";
import { MAX_FILE_BYTES, MAX_HASHED } from "../model/limits.ts";
import type { Change, Tree } from "../model/turn.ts";
import { exists, linkStatOf, orUndefined, readBytes } from "../system/files.ts";
import { contentId, gitFields, tryGit } from "../system/git.ts";
import { hash } from "../system/hash.ts";

/** Receives the content of each file that was hashed. */
export type KeepCopy = (blob: string, bytes: Uint8Array) => void;

export const SUBMODULE_MODE = "160000";
const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
const SEE_EVERYTHING = ["--untracked-files=all", "--ignore-submodules=none"];
/** How many fields come before the path, for a changed, unmerged and untracked file. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Reads the tree of a trusted repository with one git call, and writes nothing to it. */
export async function readTree(root: string, signal: AbortSignal, keep?: KeepCopy): Promise<Tree> {
  const lines = await gitFields(root, [...STATUS, ...SEE_EVERYTHING], { signal, trusted: true });
  const head = lines[0]?.match(/^# branch\.oid ([0-9a-f]+)$/)?.[1] ?? null;
  const budget = { ...MAX_HASHED };

  async function identify(path: string, { mode, deleted }: Listed): Promise<string | null> {
    const file = join(root, path);
    const stat = linkStatOf(file);
    // A name that is not UTF-8 cannot be opened, so it counts as changed each time.
    if (!stat) return deleted ? null : `unreadable:${Math.random()}`;
    if (stat.isDirectory) return mode === SUBMODULE_MODE ? await submoduleId(file, signal) : null;
    const fits = stat.size <= Math.min(MAX_FILE_BYTES, budget.bytes) && budget.files-- > 0;
    const bytes = fits && contentOf(file, stat);
    if (!bytes) return `stat:${stat.size}:${stat.mtime?.getTime()}`;
    budget.bytes -= bytes.length;
    const blob = await blobName(bytes, head);
    keep?.(blob, bytes);
    return `${mode ?? modeOf(stat)}:${blob}`;
  }

  const files = await Promise.all([...listed(lines, root)].map(async ([path, entry]) => (
    { path, id: await identify(path, entry), base: entry.base }
  )));
  return { head, files: files.filter(({ id, base }) => id !== base) };
}

/** The tree that holds the current commit and nothing else. */
export async function readHead(root: string): Promise<Tree> {
  return { head: await tryGit(root, ["rev-parse", "-q", "--verify", "HEAD"]) ?? null, files: [] };
}

/** The same for the last commit made before `time`, if there is one. */
export async function headBefore(root: string, time: number): Promise<Tree | undefined> {
  const latest = `--min-age=${Math.floor(time / 1000) - 1}`;
  const head = await tryGit(root, ["rev-list", "-1", "--first-parent", latest, "HEAD"]);
  return head ? { head, files: [] } : undefined;
}

/** The files whose content differs. Committing or staging a file is no change. */
export async function changesBetween(root: string, from: Tree, to: Tree): Promise<Change[]> {
  const ids = await committedChanges(root, from.head, to.head);
  for (const { path, base } of [...from.files, ...to.files]) {
    if (!ids.has(path)) ids.set(path, [base, base]);
  }
  [from, to].forEach(({ files }, side) => files.forEach((f) => ids.get(f.path)![side] = f.id));
  return [...ids].filter(([, [before, after]]) => before !== after)
    .map(([path, [before, after]]): Change => (
      { path, status: !before ? "added" : after ? "modified" : "deleted", from: before }
    ))
    .sort((a, b) => a.path < b.path ? -1 : 1);
}

export function uncommittedChanges(root: string, tree: Tree): Promise<Change[]> {
  return changesBetween(root, { head: tree.head, files: [] }, tree);
}

interface Listed {
  base: string | null;
  /** Git's own reading, which honours `core.fileMode`. */
  mode?: string;
  deleted: boolean;
}

function listed(lines: string[], root: string): Map<string, Listed> {
  const installOf = installFinder(root);
  const entries = new Map<string, Listed>();
  for (const line of lines) {
    const count = FIELDS_BEFORE_PATH[line[0]];
    // An untracked folder is listed whole only when it is a repository of its own.
    if (!count || line.endsWith("/")) continue;
    const fields = line.split(" ");
    const path = fields.slice(count).join(" ");
    if (line[0] === "?") {
      if (isCache(path) || installOf(path)) continue;
      entries.set(path, { base: entries.get(path)?.base ?? null, deleted: false });
      continue;
    }
    const [baseMode, mode, baseBlob] = (line[0] === "u" ? [4, 6, 8] : [3, 5, 6])
      .map((index) => fields[index]);
    const deleted = mode === "000000";
    entries.set(path, {
      base: contentId(baseMode, baseBlob),
      mode: deleted ? undefined : mode,
      deleted,
    });
  }
  return entries;
}

async function committedChanges(root: string, from: string | null, to: string | null) {
  const ids = new Map<string, (string | null)[]>();
  if (from === to) return ids;
  const empty = from && to ? "" : await tryGit(root, ["hash-object", "-t", "tree", "/dev/null"]);
  const sides = [from, to].map((commit) => commit ?? empty ?? "");
  const fields = await gitFields(root, ["diff-tree", "-r", "-z", "--no-renames", ...sides]);
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, newMode, oldBlob, newBlob] = fields[index].slice(1).split(" ");
    ids.set(fields[index + 1], [contentId(oldMode, oldBlob), contentId(newMode, newBlob)]);
  }
  return ids;
}

async function submoduleId(root: string, signal: AbortSignal): Promise<string | null> {
  if (!exists(join(root, ".git"))) return null;
  const { head, files } = await readTree(root, signal);
  const dirt = files.length ? `+${await hash(JSON.stringify(files))}` : "";
  return `${SUBMODULE_MODE}:${head}${dirt}`;
}

function modeOf(stat: Deno.FileInfo): string {
  if (stat.isSymlink) return "120000";
  return (stat.mode ?? 0) & 0o100 ? "100755" : "100644";
}

/** What git would store for a file: its bytes, or a link's target. */
export function contentOf(file: string, stat: Deno.FileInfo): Uint8Array | undefined {
  if (!stat.isSymlink) return readBytes(file);
  return orUndefined(() => new TextEncoder().encode(Deno.readLinkSync(file)));
}

/** Git's name for a content. `sample` is any name from the repository, which shows its hash. */
export function blobName(bytes: Uint8Array, sample?: string | null): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`);
  return hash(concat([header, bytes]), sample?.length === 64 ? "SHA-256" : "SHA-1");
}

/** The blob in an id. Undefined for an absent file, a submodule and one that was not hashed. */
export function blobOf(id?: string | null): string | undefined {
  return id?.match(/^1[02]\d{4}:(\w+)$/)?.[1];
}
