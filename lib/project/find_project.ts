import { basename, dirname, join, resolve } from "@std/path";
import { ROOT_MANIFESTS } from "../catalog/hot_names.ts";
import type { Project } from "../model/project.ts";
import {
  exists,
  foldersUp,
  homeFolder,
  isInside,
  readText,
  realPath,
  statOf,
} from "../system/files.ts";
import { isTrusted } from "./trust.ts";

const ROOT_MARKERS = [".gate", ".paw", ...ROOT_MANIFESTS];

/**
 * The project that holds `folder`, for an agent or command that the person started in
 * `launchFolder`. It starts no process.
 */
export function findProject(folder: string, launchFolder = folder): Project {
  const launch = realPath(launchFolder);
  const own = repositoryOf(launch) ?? { root: plainRoot(launch) };
  const real = realPath(folder);
  if (real === launch) return { ...own, trusted: true };

  const repository = repositoryOf(real);
  if (repository) {
    const trusted = belongsTo(own, repository) || isTrusted(repository.root);
    return { ...repository, trusted };
  }
  if (isInside(own.root, real)) return { ...own, trusted: true };
  const root = plainRoot(real);
  return { root, trusted: isTrusted(root) };
}

/** The project that holds a file. A symlink belongs where its target is. */
export function findProjectOfFile(file: string, launchFolder: string): Project {
  return findProject(dirname(realPath(file)), launchFolder);
}

/** The home folder is left out: it may be a repository of dotfiles, but it is no project. */
function candidates(folder: string): string[] {
  const home = homeFolder();
  return foldersUp(folder).filter((candidate) => !isInside(candidate, home));
}

/** Any user can put a manifest into a folder such as /tmp, to have it run for those below. */
function isPlanted(root: string, folder: string): boolean {
  const sharedByAll = 0o1002;
  return root !== folder && ((statOf(root)?.mode ?? 0) & sharedByAll) === sharedByAll;
}

function repositoryOf(folder: string): { root: string; gitFolder: string } | undefined {
  for (const root of candidates(folder)) {
    const entry = join(root, ".git");
    if (!exists(entry) || isPlanted(root, folder)) continue;
    const pointer = readText(entry, 4096)?.match(/^gitdir: (.+?)\s*$/s)?.[1];
    const gitFolder = realPath(pointer ? resolve(root, pointer) : entry);
    if (exists(join(gitFolder, "HEAD"))) return { root, gitFolder };
  }
}

function plainRoot(folder: string): string {
  const isRoot = (root: string) =>
    ROOT_MARKERS.some((name) => exists(join(root, name))) && !isPlanted(root, folder);
  return candidates(folder).find(isRoot) ?? folder;
}

/** Worktrees and submodules keep their git data inside that of the main checkout. */
function belongsTo(own: Omit<Project, "trusted">, other: { root: string; gitFolder: string }) {
  if (!own.gitFolder) return other.root === own.root;
  return isInside(commonGitFolder(own.gitFolder), other.gitFolder);
}

/** The folder that stands for a project and all its worktrees. */
export function mainCheckout({ root, gitFolder }: Project): string {
  const common = gitFolder && commonGitFolder(gitFolder);
  if (!common || common === gitFolder) return root;
  // Beside `.git`, that covers a bare repository kept as `.bare` next to its worktrees.
  return basename(common).startsWith(".") ? dirname(common) : common;
}

/** For a worktree, the git folder of the main checkout. */
export function commonGitFolder(gitFolder: string): string {
  const pointer = readText(join(gitFolder, "commondir"), 4096)?.trim();
  return pointer ? realPath(resolve(gitFolder, pointer)) : gitFolder;
}
