// The files of a project that git does not report on: those that it ignores, or is told to skip.
import { join, relative, resolve } from "@std/path";
import { isCodeFile } from "../catalog/languages/mod.ts";
import { isBuildOutput, isByProduct, isCache, isInstalled } from "../catalog/paths.ts";
import type { Scope } from "../model/project.ts";
import type { Change, ToolUse } from "../model/turn.ts";
import {
  changedAt,
  exists,
  isInside,
  linkStatOf,
  listFolder,
  modifiedSince,
  statOf,
} from "../system/files.ts";
import { pathsUp } from "../system/folder.ts";
import { git, gitFields } from "../system/git.ts";
import { hash } from "../system/hash.ts";
import { writersAmong } from "./journal.ts";
import { snapshotTime } from "./snapshot.ts";

/** More files than this are skipped only in a sparse checkout, where they are absent. */
const MAX_SKIPPED = 2000;
const MAX_STAMPED = 20_000;
const MAX_NAMED = 2000;
const MAY_BE_READ = /(^|\/)\.env[^/]*$|\.(jsonc?|ya?ml|toml|ini|cfg)$/;
const REMOVES = /(^|[\s;&|(])(rm|mv|unlink|rimraf) /;

/** The outermost ignored files and folders. A folder ends in a slash. */
export async function ignoredPaths(root: string, signal: AbortSignal): Promise<string[]> {
  const listed = await gitFields(root, ["ls-files", "-zoi", "--exclude-standard", "--directory"], {
    signal,
  });
  // Git lists both a folder and its files where a `.gitignore` inside it covers them all.
  const folders = new Set(listed.filter((path) => path.endsWith("/")));
  return listed.filter((path) =>
    !pathsUp(path.replace(/\/$/, "")).slice(1).some((above) => folders.has(`${above}/`))
  );
}

/** The tracked files that are marked skip-worktree or assume-unchanged. */
async function skippedPaths(root: string, signal: AbortSignal): Promise<string[]> {
  const listed = await git(root, ["ls-files", "-zv"], { signal });
  return listed.match(/(?<=(^|\0)[Sa-z] )[^\0]+/g)?.slice(0, MAX_SKIPPED) ?? [];
}

/** `path` and all below it, without the caches of tools. */
export function* entriesBelow(
  root: string,
  path: string,
): Generator<{ path: string; stat: Deno.FileInfo }> {
  const stat = !isCache(`${path}/`) && !isCache(path) && linkStatOf(join(root, path));
  if (!stat) return;
  yield { path, stat };
  for (const { name } of stat.isDirectory ? listFolder(join(root, path)) : []) {
    yield* entriesBelow(root, `${path}/${name}`);
  }
}

/** Differs once any unseen file that a check may read has changed. Installs are stamped apart. */
export async function unseenStamp(root: string, signal: AbortSignal): Promise<string> {
  const [ignored, skipped] = await Promise.all([
    ignoredPaths(root, signal),
    skippedPaths(root, signal),
  ]);
  const tops = ignored.map((path) => path.replace(/\/$/, "")).filter((path) =>
    !isInstalled(path) && !isByProduct(path)
  );
  const stamps: string[] = [];
  for (const top of [...skipped, ...tops]) {
    const limit = stamps.length + Math.max(100, MAX_STAMPED / tops.length);
    for (const { path, stat } of entriesBelow(root, top)) {
      if (stamps.push(`${path} ${stat.size} ${stat.mtime?.getTime()}`) > limit) break;
    }
  }
  return await hash(stamps.join("\n"));
}

/** The unseen files that the turn's tools changed or removed, as far as that can be told. */
export async function unseenChanges(
  scope: Scope,
  tools: ToolUse[],
  seen: Change[],
  signal: AbortSignal,
) {
  const { root } = scope.project;
  const began = snapshotTime(scope);
  const known = new Set(seen.map(({ path }) => join(root, path)));
  const writers = await writersAmong(tools.filter(({ phase }) => phase === "started"));
  const changedBy = ({ files, command = "", cwd }: ToolUse) =>
    (files ?? command.match(/[\w@.][\w@./-]*|\/[\w@./-]+/g)?.map((word) => resolve(cwd, word)) ??
      [])
      .filter((file) => isInside(root, file) && !known.has(file))
      .filter((file) =>
        exists(file) ? statOf(file)!.isFile && changedAt(file) > began : REMOVES.test(command)
      );
  const named = [...new Set(writers.slice(-MAX_NAMED).flatMap(changedBy))].map((file) =>
    relative(root, file)
  )
    .filter((path) =>
      (isCodeFile(path) || MAY_BE_READ.test(path)) && !isByProduct(path) && !isBuildOutput(path)
    );
  if (
    !named.length && writers.every(({ kind }) => kind === "edit") && !editsUnknown(writers, known)
  ) return [];

  const input = named.map((path) => `./${path}\0`).join("");
  const [ignored, skipped] = await Promise.all([
    named.length
      ? gitFields(root, ["check-ignore", "-z", "--stdin"], { input, signal }).catch(() => [])
      : [],
    skippedPaths(root, signal),
  ]);
  return [
    ...ignored.map((path) => path.slice(2)),
    ...skipped.filter((path) => modifiedSince(join(root, path), began)),
  ];
}

function editsUnknown(edits: ToolUse[], known: Set<string>): boolean {
  return edits.some(({ files = [] }) => files.some((file) => !known.has(file)));
}
