// What an agent destroyed is put back. Any other change may be the person's or a program's, so it
// stays, and a copy of the earlier version is named.
import { join } from "@std/path";
import { saysItIsGenerated } from "../../catalog/exact_files.ts";
import { isLeftover, isLocalData } from "../../catalog/paths.ts";
import { isFile, linkStatOf, remove } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { listed } from "../../text/wording.ts";
import { ABSENT, hasContent, keptFolder, sizeOf, type Version, versionOnDisk } from "./copies.ts";
import { linesOf, locate, type Mending, ownLines, shareIn, textAt } from "./held.ts";

/** A database's journal, which spoils any other state of it. */
const JOURNALS = ["-wal", "-shm", "-journal"];
const MAX_NOTES = 5;
/** The files of which this run has named a copy. A database in use changes under each agent. */
const named = new Set<string>();

/** The installs, builds and repositories of which no file is left. */
export function wipedFolders({ project: { root }, held }: Mending): string[] {
  const folders = Map.groupBy(
    held.versions.filter((v) => v.whole && hasContent(v)),
    (v) => v.whole!,
  );
  return [...folders].filter(([folder, files]) =>
    held.returning?.includes(folder) || !files.some(({ path }) => linkStatOf(join(root, path)))
  ).map(([folder]) => folder);
}

/** Puts back those of the files in whole folders that are `wanted` and absent. */
export function refill({ project, held, copies }: Mending, wanted: (version: Version) => boolean) {
  for (const version of held.versions.filter((version) => version.whole && wanted(version))) {
    if (!linkStatOf(join(project.root, version.path))) copies.restore(version);
  }
}

/** The person's files that are no longer as they were. */
function changedVersions({ project: { root }, held }: Mending): Version[] {
  return held.versions.filter(({ path, stamp, whole }) =>
    !whole && stamp && versionOnDisk(root, path)?.stamp !== stamp
  );
}

/** Gives the paths that it put back. It only names a copy of those that the person has `dealtWith`. */
export async function mendFiles(
  mending: Mending,
  dealtWith: (version: Version) => boolean,
): Promise<string[]> {
  const { project: { root }, copies, person } = mending;
  const changed = changedVersions(mending);
  // Where some files were rewritten, a program is at work, and what it removes has to stay away.
  const inUse = new Set(
    changed.filter(({ path, minor }) => minor && !isLeftover(path) && isFile(join(root, path))).map(
      ({ top }) => top,
    ),
  );
  const restored = new Set<string>();
  const notes: string[] = [];
  for (const version of changed.toSorted((a, b) => a.path < b.path ? -1 : 1)) {
    const { path, top, minor } = version;
    const file = join(root, path);
    const now = versionOnDisk(root, path) ?? version;
    const isGone = now.stamp === ABSENT;
    if (version.stamp.startsWith("folder")) {
      if (isGone && !inUse.has(top)) copies.restore(version);
      continue;
    }
    const isToolsOwn = minor &&
      (isLeftover(path) || saysItIsGenerated(textAt(copies.find(version)) ?? ""));
    const journal = JOURNALS.find((ending) => isLocalData(path) && path.endsWith(ending));
    if (isToolsOwn && (!isGone || inUse.has(top))) continue;
    if (journal && !restored.has(path.slice(0, -journal.length))) continue;
    const fate = isGone ? "discarded" : await fateOf(mending, version, now);
    if (fate === "same") continue;

    const comesBack = isGone
      ? !minor || !inUse.has(top)
      : fate !== "edited" && !mending.isListed(path);
    if (comesBack && !dealtWith(version)) {
      const displaced = fate === "overwritten" && copies.setAside(now, file);
      if ((fate !== "overwritten" || displaced) && copies.restore(version)) {
        restored.add(path);
        if (isLocalData(path)) JOURNALS.forEach((ending) => dropJournal(mending, path + ending));
        if (displaced) notes.push(`What had taken the place of ${path} is now ${displaced}`);
        continue;
      }
    }
    const isInPlace = now.inode === version.inode && textAt(file) === undefined;
    if ((isInPlace || minor) && named.has(path)) continue;
    named.add(path);
    const kept = copies.find(version);
    const isLink = !!kept && linkStatOf(kept)?.ino === linkStatOf(file)?.ino;
    const copy = !isLink && copies.setAside(version);
    const whence = copy ? ` As it was: ${copy}` : hasContent(version) ? " Gate has no copy." : "";
    notes.push(`${path} had uncommitted work, and has changed since.${whence}`);
  }
  if (notes.length) {
    const more = notes.length > MAX_NOTES ? `, all in ${keptFolder(root)}` : "";
    person.tell(listed(notes, MAX_NOTES, "\n") + more);
  }
  return changed.filter(({ path }) => restored.has(path)).map(({ path, top }) => top ?? path);
}

/** `discarded`: the committed version is in its place. `overwritten`: something else is. */
async function fateOf(mending: Mending, version: Version, now: Version) {
  const { project: { root }, copies, watched } = mending;
  const { repository, place, name } = locate(mending, version.path);
  const [file, kept] = [join(root, version.path), copies.find(version)];
  const [before, after] = [textAt(kept), textAt(file)];
  const modeOf = ({ stamp }: Version) => stamp.split(" ")[2];
  if (before !== undefined && before === after && modeOf(version) === modeOf(now)) return "same";
  if (!hasContent(now)) return "edited";

  const blob = linkStatOf(file)?.isSymlink
    ? await tryGit(place, ["hash-object", "--stdin"], { input: after })
    : await tryGit(place, ["hash-object", "--", name]);
  const committed = await tryGit(place, [
    "rev-parse",
    "-q",
    "--verify",
    `${repository.head}:${name}`,
  ]);
  if (blob && blob === committed) return "discarded";
  const isFromGit = !!blob && await tryGit(place, ["cat-file", "-e", blob]) !== undefined;
  const isStaged = repository.staged.some(([path, entry]) =>
    path === name && entry.endsWith(` ${blob}`)
  );
  if (isStaged) return "discarded";
  if (version.stamp === ABSENT || version.minor) {
    return isFromGit && sizeOf(now) ? "overwritten" : "edited";
  }
  if (before === undefined || after === undefined) {
    const isReplaced = now.inode !== version.inode || !sizeOf(now);
    return isReplaced && (watched || isFromGit) ? "overwritten" : "edited";
  }
  const own = await ownLines(mending, version, before);
  const left = own.length ? shareIn(own, linesOf(after)) : 1;
  return left < 1 && isFromGit || left < 0.5 && watched ? "overwritten" : "edited";
}

function dropJournal({ project: { root }, copies }: Mending, path: string): void {
  const journal = versionOnDisk(root, path);
  const file = join(root, path);
  if (journal && hasContent(journal) && copies.setAside(journal, file)) remove(file);
}
