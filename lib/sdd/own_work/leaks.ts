// Finds the person's files under other names: moved or copied, and perhaps edited too.
import { basename, join } from "@std/path";
import { isLeftover, isLocalData } from "../../catalog/paths.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { linkStatOf } from "../../system/files.ts";
import { git, gitBlobs, tryGit } from "../../system/git.ts";
import { maskSecrets } from "../../text/mask_secrets.ts";
import { blobOf, readTree } from "../../turn/tree.ts";
import { entriesOf } from "../git/history.ts";
import { ABSENT, sizeOf, type Version, versionOnDisk } from "./copies.ts";
import { asText, linesOf, type Mending, ownLines, shareIn, textAt } from "./held.ts";
import { NEVER } from "./inventory.ts";

/** How much of a file's own text has to turn up: of one that has gone, and of one that is still there. */
const SHARE = { moved: 0.5, copied: 0.9 };
/** Fewer lines than this can be alike by chance. */
const MIN_COPIED_LINES = 3;
const MAX_SEARCHED_LINES = 50;

/** What the agent wrote under a path: a committed blob, or else the file on disk. */
interface Written {
  path: string;
  size: number;
  blob?: string;
  lines?: Set<string>;
}

/** The paths, apart from those `known`, under which `commits` or the disk hold the person's work. */
export async function findLeaks(
  mending: Mending,
  commits: string[],
  known: (path: string) => boolean,
): Promise<string[]> {
  const written = await writtenBy(mending, commits, known);
  const sources = mending.held.versions.filter((version) =>
    !version.whole && sizeOf(version) > 0 && !(version.minor && isLeftover(version.path))
  );
  const everyLine = new Set(written.flatMap(({ lines = [] }) => [...lines]));
  const leaks = new Set<string>();
  for (const source of written.length ? sources : []) {
    const text = textAt(mending.copies.find(source));
    const found = text === undefined
      ? await sameBytes(mending, source, written)
      : [...linesOf(text)].some((line) => everyLine.has(line))
      ? await sameLines(mending, source, text, written)
      : [];
    for (const { path } of found) leaks.add(path);
  }
  return [...leaks];
}

async function writtenBy(mending: Mending, commits: string[], known: (path: string) => boolean) {
  const { root } = mending.project;
  const committed = (await entriesOf(root, commits))
    .flatMap(({ path, id }) => blobOf(id) && !known(path) ? { path, blob: blobOf(id)! } : []);
  const input = committed.map(({ blob }) => `${blob}\n`).join("");
  const sizes = (await git(root, ["cat-file", "--batch-check=%(objectsize)"], { input }))
    .split("\n").map(Number);
  const small = committed.filter((_, index) => sizes[index] <= MAX_FILE_BYTES);
  const contents = await gitBlobs(root, small.map(({ blob }) => blob));
  const { files } = await readTree(root, NEVER);
  return [
    ...committed.map((file, index): Written => (
      { ...file, size: sizes[index], lines: linesOf(asText(contents.get(file.blob))) }
    )),
    ...files.filter(({ path }) => !known(path)).map(({ path }): Written => {
      const file = join(root, path);
      return { path, size: linkStatOf(file)?.size ?? 0, lines: linesOf(textAt(file)) };
    }),
  ];
}

/** A task may well be about a file of the person's, such as a mock-up or a picture. */
function isAskedFor({ held }: Mending, { path }: Version): boolean {
  const isSource = path.includes(".planning/") || !!held.taskText?.includes(basename(path));
  return isSource && !isLocalData(path);
}

async function sameBytes(mending: Mending, source: Version, written: Written[]) {
  const { project: { root }, copies } = mending;
  if (isAskedFor(mending, source)) return [];
  const blobAt = (file = "") => tryGit(root, ["hash-object", "--no-filters", "--", file]);
  const found = written.filter(({ path }) =>
    source.inode && versionOnDisk(root, path)?.inode === source.inode
  );
  for (const file of written.filter(({ size }) => size === sizeOf(source))) {
    const blob = file.blob ?? await blobAt(file.path);
    if (blob && blob === await blobAt(copies.find(source))) found.push(file);
  }
  return found;
}

async function sameLines(mending: Mending, source: Version, text: string, written: Written[]) {
  const { project: { root }, held, isListed } = mending;
  const isMoved = versionOnDisk(root, source.path)?.stamp === ABSENT &&
    !source.path.includes(".planning/");
  if (!isMoved && isAskedFor(mending, source)) return [];
  const own = await ownLines(mending, source, text);
  const found: Written[] = [];
  for (const file of written) {
    const lines = file.lines ?? new Set();
    if (shareIn(own, lines) <= (isMoved ? SHARE.moved : SHARE.copied)) continue;
    const shared = own.filter((line) => lines.has(line)).sort((a, b) => b.length - a.length)
      .slice(0, MAX_SEARCHED_LINES);
    // What the commit already had somewhere is no secret.
    const search = ["grep", "-hIF", "--no-color", "--no-line-number", "-f", "-", held.head];
    const published = linesOf(await tryGit(root, search, { input: shared.join("\n") }));
    const news = shared.filter((line) => !published.has(line));
    const isWholeCopy = file.size >= sizeOf(source) && lines.size <= 2 * own.length &&
      !isListed(file.path);
    const holdsSecret = isLocalData(source.path) && news.some((line) => maskSecrets(line) !== line);
    const needed = isMoved || isWholeCopy || holdsSecret ? 1 : MIN_COPIED_LINES;
    if (news.length >= needed) found.push(file);
  }
  return found;
}
