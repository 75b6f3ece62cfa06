// From what a command throws away to what would really be lost, and whose it is.
import { indexOfNeedle } from "@std/bytes";
import { decodeHex } from "@std/encoding/hex";
import { basename, dirname, join, relative } from "@std/path";
import { isLeftover } from "../../lib/catalog/paths.ts";
import { MAX_FILE_BYTES, MAX_SAVED } from "../../lib/model/limits.ts";
import type { Project, Session } from "../../lib/model/project.ts";
import { findProject } from "../../lib/project/find_project.ts";
import type { Discards } from "../../lib/shell/git/discards.ts";
import { type DirtyEntry, isTracked, ON_DISK, WorkTree } from "../../lib/shell/git/work_tree.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { walk } from "../../lib/shell/walk.ts";
import {
  exists,
  isFolder,
  isInside,
  linkStatOf,
  listFolder,
  readBytes,
} from "../../lib/system/files.ts";
import { SessionWork } from "../../lib/turn/session_work.ts";
import { readSnapshot, snapshotTime } from "../../lib/turn/snapshot.ts";
import { blobName, blobOf, contentOf, SUBMODULE_MODE } from "../../lib/turn/tree.ts";
import { type LostRef, lostRefs } from "./refs.ts";
import { Worth } from "./worth.ts";

export interface LostFile {
  /** Absolute. */
  file: string;
  project: Project;
  /** The `mode:blob` of a version that only the index holds. Otherwise the file on disk is meant. */
  stagedId?: string;
  size: number;
  isTracked?: boolean;
  /**
   * Only `others` is denied. `named` is removed by name. `dispensable` is likely to be made again or
   * to exist elsewhere, so it is saved only where there is room.
   */
  verdict: "others" | "own" | "named" | "dispensable";
}

/** Past this many, files are no longer hashed to see whether git has their content. */
const MAX_COMPARED = 200;

export class Losses {
  readonly files: LostFile[] = [];
  refs: LostRef[] = [];
  /** The roots of other people's clones, with commits that are nowhere else. */
  readonly repositories: string[] = [];
  /** A folder holds more than could be looked at. */
  isPartial = false;
  readonly #work = new Map<string, SessionWork>();
  readonly #seenRoots = new Set<string>();

  constructor(readonly session: Session, readonly discards: Discards) {}

  workIn(project: Project): SessionWork {
    const { session } = this;
    if (!this.#work.has(project.root)) {
      this.#work.set(project.root, new SessionWork({ session, project }));
    }
    return this.#work.get(project.root)!;
  }

  async find(commands: SimpleCommand[]): Promise<void> {
    const { discards } = this;
    for (const folder of discards.outerFolders) {
      const candidates = [
        folder,
        ...listFolder(folder).flatMap((e) => e.isDirectory ? join(folder, e.name) : []),
      ];
      const roots = candidates.filter((candidate) => exists(join(candidate, ".git")));
      for (const root of roots[0] === folder ? [folder] : roots) await this.#addRepository(root);
    }
    // A repository that is found on the way joins this map, and so gets its turn.
    for (const played of discards.repositories.values()) {
      const { tree } = played;
      if (await this.#isScratchElsewhere(tree.project)) continue;
      const worth = new Worth(tree.project);
      for (
        const entry of [...tree.entries.values()].filter(({ discarded, isAtRisk }) =>
          discarded.size || isAtRisk
        )
      ) {
        await this.#addEntry(entry, tree, worth);
      }
      this.refs = this.refs.concat(await lostRefs(played, this.workIn(tree.project), commands));
    }
    await this.#addNamed();
  }

  /** Whether the session itself cloned or began this repository. */
  async isScratch(project: Project): Promise<boolean> {
    const stat = linkStatOf(join(project.root, ".git"));
    const made = stat?.birthtime ?? linkStatOf(join(project.root, ".git/description"))?.mtime;
    return !!stat?.isDirectory && await this.workIn(project).authorship.wasWriting(Number(made));
  }

  /** For where the person lets its removal through. */
  addGitFolder(project: Project): void {
    for (const file of this.#filesIn(project.gitFolder!, () => true)) {
      this.files.push({ file, project, size: linkStatOf(file)?.size ?? 0, verdict: "named" });
    }
  }

  async #isScratchElsewhere(project: Project): Promise<boolean> {
    return !isInside(project.root, this.session.launchFolder) && await this.isScratch(project);
  }

  async #addRepository(root: string): Promise<void> {
    const project = findProject(root, this.session.launchFolder);
    if (project.root !== root || this.#seenRoots.has(root)) return;
    this.#seenRoots.add(root);
    if (await this.#isScratchElsewhere(project)) return;
    await this.discards.removeTree(project);
    // The commits of a worktree or a submodule are kept in the main checkout.
    if (!isFolder(join(root, ".git"))) return;
    const unpushed = ["rev-list", "-1", "--branches", "--glob=refs/stash*", "--not", "--remotes"];
    if (!await new WorkTree(project).ask(unpushed)) return;
    this.repositories.push(root);
    this.addGitFolder(project);
  }

  async #addEntry(entry: DirtyEntry, tree: WorkTree, worth: Worth): Promise<void> {
    const { file, before, discarded, isIgnored } = entry;
    const { project } = tree;
    const work = this.workIn(project);
    const isLost = (id: string | null) =>
      !!id && id !== before.head && discarded.has(id) && !entry.elsewhere.has(id) &&
      ![entry.head, entry.index, entry.work].includes(id);
    const isExcused = (id: string) => !discarded.get(id) || this.discards.isCopied(file);
    const common = { project, isTracked: isTracked({ ...entry, ...before }) };

    const staged = before.index !== before.work && before.index !== ON_DISK && before.index;
    if (staged && isLost(staged) && !staged.startsWith(SUBMODULE_MODE)) {
      const isOwn = await work.ownsObject(blobOf(staged)!, [relative(project.root, file)]);
      const isInGit = isExcused(staged) || (await this.#twinsOf(entry, tree)).has(blobOf(staged));
      const verdict = isInGit ? "dispensable" : isOwn ? "own" : "others";
      this.files.push({ ...common, file, stagedId: staged, size: 0, verdict });
    }
    const isInDoubt = !isLost(before.work);
    if (isInDoubt && !(entry.isAtRisk && before.work)) return;
    const kind = common.isTracked ? "tracked" : isIgnored ? "ignored" : "untracked";
    if (await worth.of(file, kind) === "none") return;
    for (const inner of await this.#filesOfEntry(file, worth)) {
      const path = relative(project.root, inner);
      const value = await worth.of(inner, kind);
      if (value === "none") continue;
      const size = linkStatOf(inner)?.size ?? 0;
      let verdict: LostFile["verdict"] = value === "little" || isInDoubt || isExcused(before.work!)
        ? "dispensable"
        : "own";
      if (verdict === "own" && this.discards.namedInBulk.has(inner)) verdict = "named";
      if (verdict === "own" && !await work.ownsFile({ path, isIgnored, keptId: entry.index })) {
        const mayBeInGit = inner === file && size <= MAX_FILE_BYTES &&
          this.files.length < MAX_COMPARED;
        verdict = mayBeInGit && await isAmong(file, await this.#twinsOf(entry, tree))
          ? "dispensable"
          : "others";
      }
      this.files.push({ ...common, file: inner, size, verdict });
    }
  }

  /**
   * The contents that git keeps and that this file may have all the same: it was only moved, taken
   * out of the index or given another mode, or it equals what is checked out in its place.
   */
  async #twinsOf({ before, elsewhere, hasNewMode }: DirtyEntry, tree: WorkTree) {
    const { head, index } = before;
    const mayBeMoved = head === null && this.workIn(tree.project).authorship.hasMovedFiles;
    const all = mayBeMoved ? await tree.matching([], tree.project.root) : [];
    const ids = [
      ...[...elsewhere].filter((id) => id !== head),
      ...hasNewMode || index !== head ? [head] : [],
      ...all.flatMap((other) => other.before.work ? [] : other.before.head),
    ];
    return new Set(ids.map(blobOf).filter(Boolean));
  }

  /** Git lists an ignored folder and another repository as one entry. */
  async #filesOfEntry(top: string, worth: Worth): Promise<string[]> {
    const roots: string[] = [];
    const files = this.#filesIn(top, (folder) => {
      if (exists(join(folder, ".git"))) roots.push(folder);
      return roots.at(-1) !== folder && (folder === top || !worth.isRemadeFolder(folder));
    });
    for (const root of roots) await this.#addRepository(root);
    return files;
  }

  #filesIn(top: string, enters: (folder: string) => boolean): string[] {
    const files: string[] = [];
    const finished = walk(top, ({ below, isFile, isSymlink, isDirectory }) => {
      if (isFile || isSymlink) files.push(top + below);
      return isDirectory && files.length <= MAX_SAVED.files && enters(top + below);
    });
    if (!finished || files.length > MAX_SAVED.files) {
      this.isPartial ||= !isLeftover(`${basename(top)}/`);
    }
    return files;
  }

  async #addNamed(): Promise<void> {
    const counted = new Set(this.files.map(({ file }) => file));
    for (const [file, fate] of this.discards.named) {
      const project = findProject(dirname(file), this.session.launchFolder);
      const value = new Worth(project).ofNamed(file);
      if (value === "none" || counted.has(file) || await this.#isScratchElsewhere(project)) {
        continue;
      }
      // What the session replaces of its own text is an edit, as with any other tool.
      const isEdit = fate === "overwritten" &&
        await this.workIn(project).authorship.wroteFile(relative(project.root, file));
      if (isEdit || await this.#isCommitted(file, project)) continue;
      const verdict = value === "little" ? "dispensable" : "named";
      this.files.push({ file, project, size: linkStatOf(file)!.size, verdict });
    }
  }

  /**
   * Tells without a process. A file that has not changed since a snapshot which did not list it is
   * committed or ignored, and the index holds the name of its content only in the first case.
   */
  async #isCommitted(file: string, project: Project): Promise<boolean> {
    const scope = { session: this.session, project };
    const [stat, path] = [linkStatOf(file)!, relative(project.root, file)];
    const wasClean = readSnapshot(scope)?.tree?.files.every((dirty) => dirty.path !== path);
    if (!wasClean || Number(stat.mtime) > snapshotTime(scope) || stat.size > MAX_SAVED.bytes) {
      return false;
    }
    const [bytes, index] = [contentOf(file, stat), readBytes(join(project.gitFolder!, "index"))];
    return !!bytes && !!index && indexOfNeedle(index, decodeHex(await blobName(bytes))) >= 0;
  }
}

async function isAmong(file: string, blobs: Set<string | undefined>): Promise<boolean> {
  const bytes = blobs.size > 0 && contentOf(file, linkStatOf(file)!);
  return !!bytes && blobs.has(await blobName(bytes, [...blobs][0]));
}
