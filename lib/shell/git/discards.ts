// What the commands of a shell text would throw away, whoever it belongs to.
import { basename, dirname, join } from "@std/path";
import type { Project } from "../../model/project.ts";
import { findProject } from "../../project/find_project.ts";
import {
  exists,
  foldersUp,
  isFolder,
  isInside,
  linkStatOf,
  listFolder,
  realPath,
} from "../../system/files.ts";
import { lookUp } from "../../text/fields.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { type KnownEffect, withRealPaths } from "../effects_of.ts";
import { fileEffects } from "../file_effects.ts";
import { MAX_REPOSITORIES } from "../limits.ts";
import type { SimpleCommand } from "../types.ts";
import { pathIn } from "../words.ts";
import { mayDiscard, type PlayedRepository, TREE_CHANGES } from "./_tree_changes.ts";
import { type GitCall, gitCall } from "./git_call.ts";
import { isTracked, overwrite, WorkTree } from "./work_tree.ts";

export type { PlayedRepository };

export interface DiscardRules {
  /** Where the person started the agent, which says what is trusted. */
  launchFolder: string;
  /** The text that was typed, which shows the names that it spells out. */
  text: string;
  /** Whether a path, from its repository's root, needs no look at all. */
  isWorthless(path: string): boolean;
}

const MAX_UNASKED = 5;

export class Discards {
  /** By root. Their entries say what became of each uncommitted file. */
  readonly repositories = new Map<string, PlayedRepository>();
  /** The files that are removed or overwritten by name. Git is not asked about those. */
  readonly named = new Map<string, "removed" | "overwritten">();
  /** Where there are many of them, git is asked after all. */
  readonly namedInBulk = new Set<string>();
  /** The removed folders that are a repository's root, or lie in no repository. */
  readonly outerFolders: string[] = [];
  readonly #projects = new Map<string, Project>();
  /** The copies and moves that still stand. */
  #transfers: { from: string; to?: string; isMove: boolean }[] = [];

  constructor(readonly rules: DiscardRules) {}

  async play(commands: SimpleCommand[]): Promise<void> {
    const steps = commands.map((command) => (
      { command, call: gitCall(command), effects: withRealPaths(fileEffects(command)) }
    ));
    const last = steps.findLastIndex(({ call, effects }) =>
      effects.some(({ kind }) => kind === "remove") || call && mayDiscard(call)
    );
    const onlyRemoves = (step?: (typeof steps)[number]) =>
      step && !step.call && step.effects.every(({ kind }) => kind === "remove");
    let pending: KnownEffect[] = [];
    for (const [index, step] of steps.entries()) {
      const { call, effects } = step;
      if (call && index <= last) await this.#playGit(call, step.command);
      pending = pending.concat(effects);
      // A loop that removes one file a round counts as one removal.
      if (onlyRemoves(step) && onlyRemoves(steps[index + 1])) continue;
      await this.playEffects(pending, call?.name === "rm" ? call : undefined);
      pending = [];
    }
  }

  /** `git rm` spares untracked files and, unless it is forced, changed ones too. */
  async playEffects(effects: KnownEffect[], gitRm?: GitCall): Promise<void> {
    const removed: string[] = [];
    for (const effect of effects) {
      const { path } = effect;
      if (effect.kind === "remove") {
        if (effect.recursive || !linkStatOf(path)?.isDirectory) removed.push(path);
      } else if (effect.kind === "move") {
        this.#transfers.push({ from: path, to: effect.to, isMove: true });
        if (effect.to) this.#noteNamed(effect.to, "overwritten");
      } else if (effect.kind === "write") {
        if (effect.copyOf) this.#transfers.push({ from: effect.copyOf, to: path, isMove: false });
        if (!effect.append) this.#noteNamed(path, "overwritten");
      }
    }
    if (gitRm && !parseOptions(gitRm.rest).has("-f", "--force")) return;
    if (removed.length) await this.#remove(removed, !!gitRm);
  }

  /** Whether the text leaves a copy of this file somewhere. */
  isCopied(file: string): boolean {
    return this.#transfers.some(({ from }) => isInside(from, file));
  }

  /** Removes all the uncommitted files of a working tree, or with `onlyIgnored` those alone. */
  async removeTree(project: Project, { onlyIgnored = false } = {}): Promise<void> {
    const entries = await this.#repositoryOf(project)?.tree.below([project.root]) ?? [];
    // Git then refuses to remove the worktree.
    if (onlyIgnored && entries.some(({ isIgnored }) => !isIgnored)) return;
    for (const entry of entries) {
      overwrite(entry, "index", null);
      overwrite(entry, "work", null);
    }
  }

  async #playGit(call: GitCall, { decidesStatus }: SimpleCommand): Promise<void> {
    // A folder that is absent now is made by the text, perhaps as a new clone.
    if (!call.folder || !isFolder(call.folder) || call.prefix.join().includes("--work-tree")) {
      return;
    }
    const folder = realPath(call.folder);
    const project = findProject(folder, this.rules.launchFolder);
    if (call.gitFolder && realPath(call.gitFolder) !== project.gitFolder) return;
    if (project.gitFolder && isInside(project.gitFolder, folder)) return;
    const repository = this.#repositoryOf(project);
    if (!repository) return;
    await this.#playInSubmodules({ ...call, folder }, repository.tree);
    if (call.name === "worktree") await this.#removeWorktree(call, repository.tree);
    else await lookUp(TREE_CHANGES, call.name)?.(repository, { ...call, folder, decidesStatus });
  }

  async #playInSubmodules(call: GitCall & { folder: string }, tree: WorkTree): Promise<void> {
    const inner = commandInSubmodules(call);
    const entries = inner
      ? await tree.matching(inner.pathspecs, call.folder, { submodules: true })
      : [];
    for (const { file, index } of entries) {
      if (!index?.startsWith("160000") || !exists(join(file, ".git"))) continue;
      if (inner!.text === undefined) {
        await this.removeTree(findProject(file, this.rules.launchFolder));
      } else {
        const { simpleCommands } = await import("../simple_commands.ts");
        await this.play(simpleCommands(inner!.text, file).commands);
      }
    }
  }

  async #removeWorktree({ rest, folder }: GitCall, tree: WorkTree): Promise<void> {
    const { operands: [action, name], has } = parseOptions(rest);
    if (action !== "remove" || !name) return;
    // A worktree can also be given by the end of its path.
    const listing = await tree.ask(["worktree", "list", "--porcelain"]);
    const roots = [...listing.matchAll(/^worktree (.*)$/gm)].map(([, root]) => root).slice(1);
    const root = roots.find((root) => root.endsWith(`/${name}`)) ??
      roots.find((root) => root === realPath(pathIn(folder, name) ?? ""));
    if (!root || !exists(join(root, ".git"))) return;
    const project = findProject(root, this.rules.launchFolder);
    await this.removeTree(project, { onlyIgnored: !has("-f", "--force") });
  }

  async #remove(targets: string[], onlyTracked: boolean): Promise<void> {
    const paths = new Set(targets.filter((path) => !this.#isMovedAway(path)));
    const isGone = ({ to }: { to?: string }) => to && targets.some((path) => isInside(path, to));
    for (const { from, isMove } of this.#transfers.filter(isGone)) if (isMove) paths.add(from);
    this.#transfers = this.#transfers.filter((transfer) => !isGone(transfer));

    const byProject = new Map<string, { project: Project; paths: string[] }>();
    const isEmptied = emptiedFolders(targets);
    for (const path of paths) {
      const stat = linkStatOf(path);
      if (!stat) continue;
      if (!stat.isDirectory && (!isEmptied(dirname(path)) || this.#isSpeltOut(path))) {
        if (paths.size <= MAX_UNASKED) {
          this.#noteNamed(path, "removed");
          continue;
        }
        this.namedInBulk.add(path);
      }
      const isRoot = stat.isDirectory && exists(join(path, ".git"));
      // `git rm -r .` leaves the repository itself.
      const project = this.#projectOf(isRoot && onlyTracked ? join(path, ".git") : path);
      if (isRoot ? !onlyTracked : stat.isDirectory && !project.gitFolder) {
        this.outerFolders.push(path);
      } else if (this.#holdsWork(project, path)) {
        if (!byProject.has(project.root)) byProject.set(project.root, { project, paths: [] });
        byProject.get(project.root)!.paths.push(path);
      }
    }
    for (const { project, paths } of byProject.values()) {
      for (const entry of await this.#repositoryOf(project)?.tree.below(paths) ?? []) {
        if (onlyTracked && !isTracked(entry)) continue;
        overwrite(entry, "work", null);
        if (onlyTracked) overwrite(entry, "index", null);
      }
    }
  }

  #isSpeltOut(file: string): boolean {
    const { text } = this.rules;
    return !/[*?[`]|\$\(|\b(find|xargs)\b/.test(text) || text.includes(basename(file));
  }

  #isMovedAway(path: string): boolean {
    return this.#transfers.some(({ from, isMove }) => isMove && isInside(from, path));
  }

  #noteNamed(file: string, fate: "removed" | "overwritten"): void {
    const stat = linkStatOf(file);
    if (!stat?.size || stat.isDirectory || this.#isMovedAway(file)) return;
    if (this.#holdsWork(this.#projectOf(file), file)) this.named.set(file, fate);
  }

  #holdsWork({ root, gitFolder }: Project, path: string): boolean {
    if (!gitFolder || isInside(gitFolder, path) || basename(path) === ".git") return false;
    return !this.rules.isWorthless(path.slice(root.length + 1));
  }

  #projectOf(path: string): Project {
    const folder = dirname(path);
    if (!this.#projects.has(folder)) {
      this.#projects.set(folder, findProject(folder, this.rules.launchFolder));
    }
    return this.#projects.get(folder)!;
  }

  #repositoryOf(project: Project): PlayedRepository | undefined {
    const { repositories } = this;
    if (
      project.gitFolder && !repositories.has(project.root) && repositories.size < MAX_REPOSITORIES
    ) {
      const lists = {
        stashes: [],
        droppedStashes: [],
        appliedStashes: [],
        stashed: [],
        deletedBranches: [],
      };
      repositories.set(project.root, { tree: new WorkTree(project), ...lists });
    }
    return repositories.get(project.root);
  }
}

/** What a git command runs in each of these submodules. With no text, it removes their files. */
function commandInSubmodules(
  { name, rest }: GitCall,
): { pathspecs: string[]; text?: string } | undefined {
  const { operands: [action, ...pathspecs], has } = parseOptions(rest);
  const reset = "git reset --hard";
  if (name !== "submodule") {
    const resets = /^(reset|checkout|switch)$/.test(name) && has("--hard", "-f", "--force");
    return resets && has("--recurse-submodules") ? { pathspecs: [], text: reset } : undefined;
  }
  if (action === "foreach") {
    const words = parseOptions(rest.slice(rest.indexOf(action) + 1), "", true).operands;
    return { pathspecs: [], text: words.join(" ") };
  }
  if (!has("-f", "--force") || !["update", "deinit"].includes(action)) return undefined;
  return { pathspecs, text: action === "update" ? reset : undefined };
}

/** `rm a/*.md` gives files by a name, but `rm a/*` and `find a -delete` are the removal of a folder. */
function emptiedFolders(removed: string[]): (folder: string) => boolean {
  const reached = new Set(removed.flatMap((path) => foldersUp(path)));
  const answers = new Map<string, boolean>();
  return (folder) => {
    if (!answers.has(folder)) {
      answers.set(
        folder,
        listFolder(folder).every(({ name }) => name[0] === "." || reached.has(join(folder, name))),
      );
    }
    return answers.get(folder)!;
  };
}
