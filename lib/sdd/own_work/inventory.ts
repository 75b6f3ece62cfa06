// All that a checkout holds and its commit does not: the person's own, which no agent may cost them.
import { basename, join, relative } from "@std/path";
import {
  installFinder,
  isBuildOutput,
  isCache,
  isInstallFolder,
  isLocalData,
} from "../../catalog/paths.ts";
import type { Project } from "../../model/project.ts";
import type { DirtyFile } from "../../model/turn.ts";
import { commonGitFolder, findProject } from "../../project/find_project.ts";
import { statePath } from "../../state/records.ts";
import { exists, linkStatOf, listFolder } from "../../system/files.ts";
import { git, gitFields, tryGit } from "../../system/git.ts";
import { readTree, SUBMODULE_MODE } from "../../turn/tree.ts";
import { branchOf, stagedSince } from "../git/history.ts";
import type { TaskProgress } from "../progress.ts";
import { LINKS_IN_GIT, type Version, versionOnDisk } from "./copies.ts";

/** The person's uncommitted work in one repository. Paths are from its top. */
export interface OwnWork {
  head: string;
  files: DirtyFile[];
  /** `[path, "mode blob"]`. */
  staged: string[][];
  /** Of all of it. */
  paths: string[];
  /** What git ignores, apart from that. A folder ends with a slash. */
  ignored: string[];
  /** `[path, flag]`, for the files that git is told not to look at. */
  hidden?: string[][];
  /** Submodules and other repositories. */
  repositories?: string[];
}

/** The project's repository, or one inside it. A run of version 0.1.0 noted only its `OwnWork`. */
export interface HeldRepository extends OwnWork {
  /** From the project's root. */
  folder?: string;
  /** The branch's full name, or "HEAD" when that is detached. */
  ref?: string;
  /** By name: what each branch and tag points to. */
  refs?: Record<string, string>;
  /** `[commit, message]`, newest first. */
  stashes?: string[][];
}

const STATUS = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"];
/** What says that a program is running, and would say so falsely if it came back. */
const TRANSIENT = /\.(pid|sw[op])$/;

/** Putting things in order goes on after the person has interrupted. */
export const NEVER = new AbortController().signal;

/** All that is uncommitted, but for what the task's own agents left. */
export async function readOwnWork(root: string, task?: TaskProgress): Promise<OwnWork> {
  const [tree, status, index] = await Promise.all([
    readTree(root, NEVER),
    gitFields(root, STATUS, { signal: NEVER }),
    gitFields(root, ["ls-files", "-zsv"]),
  ]);
  const left = new Set(
    tree.files.filter((f) => task?.leftovers[f.path] === f.id).map((f) => f.path),
  );
  const files = tree.files.filter(({ path }) => !left.has(path));
  const staged = [...await stagedSince(root, tree.head!)]
    .filter(([path]) => !left.has(path)).map(([path, [, entry]]) => [path, entry]);
  const marked = (mark: string) => status.filter((l) => l.startsWith(mark)).map((l) => l.slice(3));
  // An untracked repository is listed as a folder, and `git add -A` would commit a link to it.
  const clones = marked("??").filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  const installOf = installFinder(root);
  const installs = new Set(marked("??").flatMap((path) => installOf(path) ?? []));

  const entries = index.map((line) => {
    const [tag, mode, blob] = line.split(" ", 3);
    return { tag, mode, blob, path: line.slice(line.indexOf("\t") + 1) };
  });
  const submodules = entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path);
  // In a sparse checkout, most files are hidden and absent.
  const hidden = entries
    .filter(({ tag, path }) => /[Sa-z]/.test(tag) && linkStatOf(join(root, path))?.isFile);
  const input = hidden.map(({ path }) => `${JSON.stringify(path)}\n`).join("");
  const blobs = input && await git(root, ["hash-object", "--stdin-paths"], { input });
  const onDisk = blobs.split("\n");
  const edited = hidden.filter(({ blob }, at) => blob !== onDisk[at]).map(({ path }) => path);

  const paths = [...files.map(({ path }) => path), ...staged.map(([path]) => path)];
  return {
    head: tree.head!,
    files,
    staged,
    paths: [...new Set([...paths, ...edited, ...clones])],
    ignored: [...marked("!!"), ...[...installs].map((path) => `${path}/`)],
    hidden: hidden.map((
      { tag, path },
    ) => [path, /s/i.test(tag) ? "skip-worktree" : "assume-unchanged"]),
    repositories: [...submodules, ...clones].filter((path) => exists(join(root, path, ".git"))),
  };
}

/** The project's repository and then those inside it, and each of the person's files as it is now. */
export async function takeInventory(project: Project, own: OwnWork, planning: string) {
  const { root } = project;
  const repositories: HeldRepository[] = [];
  const versions: Version[] = [];
  const gatesOwn = [statePath(), join(project.gitFolder!, LINKS_IN_GIT)]
    .map((folder) => relative(root, folder));

  function addWhole(path: string, whole = path): void {
    const version = versionOnDisk(root, path);
    if (!version || gatesOwn.includes(path)) return;
    versions.push({ ...version, whole });
    if (!version.stamp.startsWith("folder")) return;
    for (const { name } of listFolder(join(root, path))) addWhole(`${path}/${name}`, whole);
  }

  async function addIgnored(path: string, top: string): Promise<void> {
    const version = versionOnDisk(root, path);
    if (!version || gatesOwn.includes(path) || TRANSIENT.test(path)) return;
    const isFolder = version.stamp.startsWith("folder");
    if (isFolder && exists(join(root, path, ".git"))) return await addInner(path);
    if (isFolder && isRemade(root, path)) return addWhole(path);
    const isWork = isLocalData(path) || path.startsWith(`${relative(root, planning)}/`);
    versions.push({ ...version, top, minor: !isWork || undefined });
    if (!isFolder) return;
    for (const { name } of listFolder(join(root, path))) await addIgnored(`${path}/${name}`, top);
  }

  async function addInner(folder: string): Promise<void> {
    addWhole(folder);
    const place = join(root, folder);
    const { root: top, gitFolder } = findProject(place);
    // Another worktree is there for work that goes on meanwhile.
    if (top !== place || commonGitFolder(gitFolder!) !== gitFolder) return;
    const inner = await readOwnWork(place).catch(() => undefined);
    if (inner) await addRepository(folder, inner);
    else await addUnversioned(folder);
  }

  /** A repository without a commit has nothing but files. */
  async function addUnversioned(folder: string): Promise<void> {
    for (const { name } of listFolder(join(root, folder))) {
      if (name !== ".git") await addIgnored(`${folder}/${name}`, folder);
    }
  }

  async function addRepository(folder: string, work: OwnWork): Promise<void> {
    repositories.push({ ...work, folder, ...await readRefs(join(root, folder)) });
    for (const path of work.paths) {
      const version = versionOnDisk(root, join(folder, path));
      if (version && !version.stamp.startsWith("folder")) versions.push(version);
    }
    for (const path of work.repositories ?? []) await addInner(join(folder, path));
    for (const path of work.ignored.map((path) => join(folder, path.replace(/\/$/, "")))) {
      await addIgnored(path, path);
    }
  }

  addWhole(relative(root, commonGitFolder(project.gitFolder!)));
  await addRepository("", own);
  return { repositories, versions };
}

/** An install, a cache or a build's output. Agents change those in the course of their work. */
function isRemade(root: string, folder: string): boolean {
  return isInstallFolder(root, folder) || isCache(`${folder}/`) || isBuildOutput(basename(folder));
}

export async function readRefs(place: string) {
  const [branch, refs, stashes] = await Promise.all([
    branchOf(place),
    git(place, ["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"]),
    tryGit(place, ["stash", "list", "--format=%H %gs"]),
  ]);
  const pairs = (text = "") => text.split("\n").filter(Boolean).map((l) => l.split(/ (.*)/, 2));
  return {
    ref: branch ? `refs/heads/${branch}` : "HEAD",
    refs: Object.fromEntries(pairs(refs)) as Record<string, string>,
    stashes: pairs(stashes),
  };
}
