// What happens just before a command that destroys something goes ahead.
import { relative } from "@std/path";
import type { HookContext } from "../../lib/model/gates.ts";
import { MAX_SAVED } from "../../lib/model/limits.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { claim, statePath } from "../../lib/state/records.ts";
import { gitBlobs, gitBytes } from "../../lib/system/git.ts";
import { messageOf } from "../../lib/system/user_error.ts";
import { maskSecrets } from "../../lib/text/mask_secrets.ts";
import { clip, listed, oneLine } from "../../lib/text/wording.ts";
import {
  addSave,
  saveBytes,
  type SavedFile,
  type SavedRef,
  saveFile,
} from "../../lib/turn/saves.ts";
import { blobOf } from "../../lib/turn/tree.ts";
import type { Losses, LostFile } from "./losses.ts";
import { appliedMark, type LostRef, readStash } from "./refs.ts";

export function fitsLimits(files: LostFile[]): boolean {
  return files.length <= MAX_SAVED.files &&
    files.reduce((sum, { size }) => sum + size, 0) <= MAX_SAVED.bytes;
}

/** Gives what to tell the person when something could not be saved. */
export async function saveLosses(losses: Losses, context: HookContext<"before-tool">) {
  try {
    await markMovingWork(losses);
    const unsaved = await save(losses, context);
    return unsaved.length
      ? `this goes ahead without a saved copy of ${listed(unsaved, 5)}.`
      : undefined;
  } catch (error) {
    return `this goes ahead without a saved copy: ${messageOf(error)}`;
  }
}

async function save(
  { files, refs }: Losses,
  { event: { tool }, session, project }: HookContext<"before-tool">,
) {
  if (!files.length && !refs.length) return [];
  const chosen = withinLimits(files);
  const { staged = [], onDisk = [] } = Object.groupBy(
    chosen,
    (file) => file.stagedId ? "staged" : "onDisk",
  );
  const copies = new Map<LostFile, SavedFile | undefined>(await saveStaged(staged));
  for (const lost of onDisk) copies.set(lost, await saveFile(lost.file));
  const packs = await Promise.all(refs.map(saveRef));

  const call = tool.kind === "shell" ? tool.command.slice(0, 1000) : tool.name;
  const label = `before ${clip(oneLine(maskSecrets(call)), 200)}`;
  const touched = [
    project,
    findProject(session.launchFolder),
    ...files.map((f) => f.project),
    ...refs.map((r) => r.tree.project),
  ];
  const roots = touched.map(({ root }) => root);
  const savedOf = (some: LostFile[]) =>
    some.filter((lost) => copies.get(lost))
      .map((lost) => ({
        ...copies.get(lost)!,
        unjudged: lost.verdict === "dispensable" || undefined,
      }));
  // A file can have two versions. The staged one then gets a save of its own, made first.
  const paths = new Set(onDisk.map(({ file }) => file));
  const { second = [], only = [] } = Object.groupBy(
    staged,
    ({ file }) => paths.has(file) ? "second" : "only",
  );
  if (second.length) {
    addSave(
      roots,
      { cause: "command", label: `as staged ${label}`, files: savedOf(second) },
      Date.now() - 1,
    );
  }
  const unsaved = files.filter((lost) => lost.verdict !== "dispensable" && !copies.get(lost));
  const content = {
    files: savedOf([...onDisk, ...only]),
    refs: packs.filter((ref) => ref !== undefined),
  };
  const isEmpty = !content.files.length && !content.refs.length;
  if (
    !isEmpty && !addSave(roots, { cause: "command", label, ...content, skipped: unsaved.length })
  ) {
    throw new Error(`${statePath()} is full or not writable`);
  }
  return [
    ...unsaved.map(({ file }) => relative(project.root, file)),
    ...refs.filter((_, index) => !packs[index]).map(({ branch }) => branch ?? "a stash"),
  ];
}

/** Work comes first, and small files before large ones. What is dispensable gets a tenth. */
function withinLimits(files: LostFile[]): LostFile[] {
  const { needed = [], dispensable = [] } = Object.groupBy(
    files.toSorted((a, b) => a.size - b.size),
    ({ verdict }) => verdict === "dispensable" ? verdict : "needed",
  );
  const firstOf = (some: LostFile[], share: number) => {
    let bytes = 0;
    return some.slice(0, MAX_SAVED.files * share).filter(({ size }) =>
      (bytes += size) <= MAX_SAVED.bytes * share
    );
  };
  return [...firstOf(needed, 1), ...firstOf(dispensable, 0.1)].sort((a, b) =>
    a.file < b.file ? -1 : 1
  );
}

async function saveStaged(files: LostFile[]): Promise<[LostFile, SavedFile][]> {
  const saved: [LostFile, SavedFile][] = [];
  for (const [root, group] of Map.groupBy(files, ({ project }) => project.root)) {
    const contents = await gitBlobs(root, group.map(({ stagedId }) => blobOf(stagedId)!));
    for (const lost of group) {
      const [mode, name] = lost.stagedId!.split(":");
      const blob = contents.has(name) && await saveBytes(contents.get(name)!);
      if (blob) saved.push([lost, { path: lost.file, id: `${mode}:${blob}` }]);
    }
  }
  return saved;
}

/** Git may prune the commits at any time, so they are copied as a pack. */
async function saveRef(
  { tree, branch, commit, subject, bases }: LostRef,
): Promise<SavedRef | undefined> {
  const { root } = tree.project;
  const input = [commit, ...bases.map((base) => `^${base}`), ""].join("\n");
  const bytes = await gitBytes(root, ["pack-objects", "--revs", "--stdout", "-q"], { input });
  const pack = bytes.length <= MAX_SAVED.bytes && await saveBytes(bytes);
  return pack ? { path: root, branch, commit, subject, pack } : undefined;
}

/** A stash, or an overwrite in place, gives other people's work the time of this session's call. */
async function markMovingWork(losses: Losses): Promise<void> {
  for (const { tree, stashed, appliedStashes } of losses.discards.repositories.values()) {
    const work = losses.workIn(tree.project);
    const paths: string[] = [];
    for (const { file } of stashed.filter(({ before }) => before.work)) {
      const path = relative(tree.project.root, file);
      if (!await work.authorship.wroteFile(path)) paths.push(path);
    }
    for (const name of appliedStashes) {
      const stash = await readStash(name, tree, work);
      if (!stash.isOwn) paths.push(...stash.paths);
      claim(appliedMark(work, name));
    }
    work.mark(paths.map((path) => ({ path })));
  }
  for (const { file, project } of losses.files) {
    if (losses.discards.named.get(file) !== "overwritten") continue;
    losses.workIn(project).mark([{ path: relative(project.root, file) }]);
  }
}
