// The net under the guard: what is uncommitted is saved at each prompt, and missed at the stop.
import { basename, join } from "@std/path";
import type { Finding, HookContext, StopContext } from "../../lib/model/gates.ts";
import { MAX_FILE_BYTES } from "../../lib/model/limits.ts";
import type { DirtyFile, Tree } from "../../lib/model/turn.ts";
import { DAYS_KEPT, extendCopy, hasCopy, readCopy } from "../../lib/state/copies.ts";
import { changedAt, linkStatOf, readText } from "../../lib/system/files.ts";
import { gitBlobs, tryGit } from "../../lib/system/git.ts";
import { clip, listed, oneLine } from "../../lib/text/wording.ts";
import { readTreeWithCopies } from "../../lib/turn/earlier_content.ts";
import { toolsInTurn } from "../../lib/turn/journal.ts";
import { addSave, readSaves, type SavedFile } from "../../lib/turn/saves.ts";
import { readMarks, SessionWork } from "../../lib/turn/session_work.ts";
import { readSnapshot, snapshotTime } from "../../lib/turn/snapshot.ts";
import { blobOf, SUBMODULE_MODE } from "../../lib/turn/tree.ts";

/** The paths in commits and stashes, on whichever branch they are. */
const COMMITTED_PATHS = [
  "log",
  "--all",
  "-c",
  "--root",
  "--format=",
  "--name-only",
  "--no-renames",
  "-z",
];

export async function noteTurnStart(context: HookContext): Promise<Finding[]> {
  // The snapshot is not of this moment in a resumed session, or after a turn that had no stop.
  const isStale = snapshotTime(context) < performance.timeOrigin ||
    toolsInTurn(context.session).some(({ kind }) => kind !== "read");
  const tree = isStale
    ? await readTreeWithCopies(context, context.signal).catch(() => undefined)
    : readSnapshot(context)?.tree;
  if (!tree) return [];
  const work = await withoutRemade(tree, context);
  await new SessionWork(context).noteTree(work);
  const present = work.files.filter(({ id }) => id && !id.startsWith(SUBMODULE_MODE));
  const files = savedFiles(context, present);
  const skipped = present.length - files.length;
  if (files.length) {
    addSave([context.project.root], { cause: "prompt", label: "at a prompt", files, skipped });
  }
  return [];
}

export async function reportVanished(context: StopContext): Promise<Finding[]> {
  const { project: { root }, turn } = context;
  const vanished = await vanishedFiles(context);
  if (turn.tree) await new SessionWork(context).noteTree(await withoutRemade(turn.tree, context));
  if (!vanished.length) return [];

  // The prompt's save has the modes, which a deleted file no longer shows.
  const earlier = new Map(
    readSaves(root, ["prompt"]).at(-1)?.files.map((file) => [file.path + blobOf(file.id), file]),
  );
  const files = savedFiles(context, vanished)
    .map((file) => earlier.get(file.path + blobOf(file.id)) ?? file)
    .filter(({ id }) => extendCopy(blobOf(id)!, DAYS_KEPT.destroyed));
  const time = Math.min(...vanished.map(({ path }) => changedAt(join(root, path))));
  const culprit = turn.tools.findLast(({ phase, at }) => phase === "started" && at <= time + 20)
    ?.command;
  const route = culprit ? `, probably by \`${clip(oneLine(culprit), 80)}\`` : "";
  const id = files.length > 0 &&
    addSave([root], { cause: "loss", label: "before your work vanished", files });
  const unsaved = vanished.filter(({ id }) => !hasCopy(blobOf(id) ?? "-")).map(({ path }) => path);
  const names = listed(vanished.map(({ path }) => path), 5);
  const notice = [
    `your uncommitted work in ${names} vanished in this turn${route}.`,
    id && `To bring it back: gate restore last (or, later on, gate restore ${id})`,
    unsaved.length && `There is no copy of ${listed(unsaved, 5)}, which was past the size limits.`,
  ].filter(Boolean).join(" ");
  return [{ notice, once: `${turn.tools[0]?.at} ${notice}` }];
}

/** An install or a build that git was not told to ignore is no one's work. */
async function withoutRemade({ head, files }: Tree, { project }: HookContext): Promise<Tree> {
  if (files.every(({ base }) => base)) return { head, files };
  const { Worth } = await import("./worth.ts");
  const worth = new Worth(project);
  const kept: DirtyFile[] = [];
  for (const file of files) {
    if (file.base || await worth.of(join(project.root, file.path), "untracked") !== "none") {
      kept.push(file);
    }
  }
  return { head, files: kept };
}

/** Git's modes know only one bit, so a file that is still there lends its own. */
function savedFiles({ project }: HookContext, files: DirtyFile[]): SavedFile[] {
  return files.filter(({ id }) => blobOf(id)).map(({ path, id }) => {
    const file = join(project.root, path);
    const stat = linkStatOf(file);
    const mode = stat?.isFile && id!.startsWith("100") ? stat.mode!.toString(8) : id!.split(":")[0];
    return { path: file, id: `${mode}:${blobOf(id)}` };
  });
}

/** Other people's uncommitted files whose work is gone, though no guard saw it go. */
async function vanishedFiles(context: StopContext): Promise<DirtyFile[]> {
  const { project: { root }, turn: { baseline, tree, changes, tools } } = context;
  const began = tools[0]?.at ?? 0;
  const marked = new Set(
    readMarks(context).flatMap(({ path, settled = Infinity }) => settled > began ? path : []),
  );
  const changed = new Set(changes.flatMap(({ path, by }) => by === "other" ? [] : path));
  const suspects =
    baseline?.files.filter(({ path, id }) => id && marked.has(path) && changed.has(path)) ?? [];
  if (!suspects.length || !tree) return [];

  const seen = new Set(
    readSaves(root, ["command"]).filter(({ at }) => at > Math.min(began, snapshotTime(context)))
      .flatMap(({ files }) => files.flatMap(({ path, unjudged }) => unjudged ? [] : path)),
  );
  const blobsNow = new Set(tree.files.map(({ id }) => blobOf(id)));
  const range = [
    `--since=${Math.floor(began / 1000) - 1}`,
    ...baseline?.head ? [`^${baseline.head}`] : [],
  ];
  const committed = new Set(
    (await tryGit(root, [...COMMITTED_PATHS, ...range]))?.split(/\n?\0\n?/),
  );
  const bases = await gitBlobs(root, suspects.flatMap(({ base }) => blobOf(base) ?? []));
  const namesBy = (file: string) =>
    tools.some(({ files, command }) => files?.includes(file) || command?.includes(basename(file)));

  return suspects.toSorted((a, b) => a.path < b.path ? -1 : 1).filter(({ path, id, base }) => {
    const [file, blob] = [join(root, path), blobOf(id)];
    if (seen.has(file) || committed.has(path) || blob && blobsNow.has(blob)) return false;
    const now = tree.files.find((dirty) => dirty.path === path);
    if (!now?.id) return !tools.some(({ files }) => files?.includes(file)) || !linkStatOf(file);
    // A file that the agent set out to change may well have had those lines rewritten.
    if (!blob || namesBy(file) && !wasChangedUnseen(file, context)) return false;
    const theirs = linesOf(readCopy(blob));
    for (const line of linesOf(bases.get(blobOf(base) ?? ""))) theirs.delete(line);
    const text = essenceOf(readText(file, MAX_FILE_BYTES) ?? "");
    return theirs.size > 0 && ![...theirs].some((line) => text.includes(line));
  });
}

/** Whether the agent's first edit found the file already changed in this turn. */
function wasChangedUnseen(file: string, context: StopContext): boolean {
  const first = context.turn.tools.find(({ files }) => files?.includes(file));
  return (first?.found?.[first.files!.indexOf(file)] ?? 0) > snapshotTime(context);
}

function linesOf(bytes?: Uint8Array): Set<string> {
  return new Set(new TextDecoder().decode(bytes).split("\n").map(essenceOf).filter(Boolean));
}

/** Letters and digits alone, which no formatter changes. */
function essenceOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}
