import { basename, dirname, join, relative, resolve } from "@std/path";
import { MAX_CONFIG_BYTES, MAX_SAVED } from "../model/limits.ts";
import { findProject } from "../project/find_project.ts";
import { readCopy } from "../state/copies.ts";
import { log } from "../state/log.ts";
import { statePath } from "../state/records.ts";
import { exactText, isInside, linkStatOf, orUndefined, realPath, remove } from "../system/files.ts";
import { git, tryGit } from "../system/git.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { clip, counted, listed, oneLine } from "../text/wording.ts";
import {
  addSave,
  readSaves,
  type Save,
  type SavedFile,
  type SavedRef,
  saveFile,
} from "../turn/saves.ts";
import { blobName, blobOf, contentOf } from "../turn/tree.ts";
import type { Command } from "./cli/command.ts";
import { localTime } from "./cli/log_lines.ts";
import { table } from "./cli/table.ts";

const LISTED = 20;
/** For this long, what was destroyed is more likely to be meant by `last` than a later prompt. */
const RECENT_MS = 24 * 60 * 60 * 1000;

export const command: Command = {
  usage: "[ID|last] [PATH…]",
  summary: "Bring back uncommitted work that gate saved, or list what there is",
  details: "Gate saves at each prompt, and before a command destroys something. `last` is the " +
    "newest thing destroyed in the past day, or else the newest save that would change a file. " +
    "What is overwritten is saved first, and no file is deleted.",
  subcommands: ["last"],
  flags: {
    "dry-run": { help: "Show the difference, and change nothing" },
    "all": { help: `List every save, not only the last ${LISTED}` },
  },
  async run([wanted, ...names], flags) {
    const { root } = findProject(Deno.cwd());
    const saves = readSaves(root);
    if (!wanted) return console.log(listing(flags.all ? saves : saves.slice(-LISTED), root));
    const paths = names.map((name) =>
      join(realPath(dirname(resolve(name))), basename(resolve(name)))
    );
    const save = await choose(saves, wanted, paths);
    const files = filesOf(save, paths);
    const refs = paths.length ? [] : save.refs ?? [];
    const missing = names.filter((_, index) => !filesOf(save, [paths[index]]).length);
    if (missing.length) {
      throw new UserError(`Cannot restore ${listed(missing)}: it is not in ${save.id}`);
    }

    console.log(`${save.id}, saved ${localTime(save.at)} ${oneLine(save.label)}`);
    if (save.skipped && !paths.length) {
      console.log(`${counted(save.skipped, "more file")} could not be saved.`);
    }
    const changed = await differing(files);
    if (!changed.length && !refs.length) {
      return console.log("The files are already as they were saved.");
    }
    return flags["dry-run"]
      ? await preview(changed, refs)
      : await restore(root, save, changed, refs);
  },
};

function listing(saves: Save[], root: string): string {
  if (!saves.length) return `Nothing is saved for ${root}.`;
  const rows = saves.map(({ id, at, label, files, refs = [] }) => {
    const names = [...refs.map(nameOf), ...files.map(({ path }) => shown(path))];
    return [id, localTime(at), clip(oneLine(label), 50), listed(names, 3)];
  });
  return `${
    table(rows, { indent: "" })
  }\n\nTo see what one would change: gate restore ID --dry-run`;
}

async function choose(saves: Save[], wanted: string, paths: string[]): Promise<Save> {
  if (wanted !== "last") {
    const matches = saves.filter(({ id }) => id.startsWith(wanted));
    if (matches.length === 1) return matches[0];
    const problem = matches.length ? "several saves begin so" : "no save has that id";
    throw new UserError(`Cannot restore "${wanted}": ${problem}. gate restore lists them`);
  }
  const candidates = saves.toReversed()
    .filter((save) => save.cause !== "restore" && (!paths.length || filesOf(save, paths).length));
  const destroyed = candidates.find(({ cause, at }) =>
    cause !== "prompt" && Date.now() - at < RECENT_MS
  );
  if (destroyed) return destroyed;
  // After a restore, the same command must not walk on to an older save.
  const restored = saves.findLast(({ cause }) => cause === "restore");
  for (const save of candidates) {
    if (restored?.label.endsWith(save.id) || (await differing(filesOf(save, paths))).length) {
      return save;
    }
  }
  if (candidates.length) return candidates[0];
  throw new UserError(
    `Nothing is saved ${paths.length ? `of ${listed(paths.map(shown))}` : "here"}`,
  );
}

function filesOf({ files }: Save, paths: string[]): SavedFile[] {
  return files.filter((file) => !paths.length || paths.some((path) => isInside(path, file.path)));
}

async function differing(files: SavedFile[]): Promise<SavedFile[]> {
  const found: SavedFile[] = [];
  for (const file of files) {
    const stat = linkStatOf(file.path);
    const bytes = stat && stat.size <= MAX_SAVED.bytes ? contentOf(file.path, stat) : undefined;
    const blob = blobOf(file.id)!;
    const isSame = bytes && stat!.isSymlink === isLink(file) &&
      await blobName(bytes, blob) === blob;
    if (!isSame) found.push(file);
  }
  return found;
}

async function preview(files: SavedFile[], refs: SavedRef[]): Promise<void> {
  const { createTwoFilesPatch } = await import("diff");
  const textOf = (bytes?: Uint8Array) =>
    bytes && bytes.length <= MAX_CONFIG_BYTES && !bytes.includes(0)
      ? orUndefined(() => exactText(bytes))
      : undefined;
  for (const ref of refs) console.log(`Would bring back ${nameOf(ref)}`);
  for (const { path, id } of files) {
    const stat = linkStatOf(path);
    const saved = readCopy(blobOf(id)!);
    const now = !stat
      ? ""
      : stat.size > MAX_CONFIG_BYTES
      ? undefined
      : textOf(contentOf(path, stat));
    const then = textOf(saved);
    const name = shown(path);
    console.log(
      saved ? `Would ${stat ? "overwrite" : "bring back"} ${name}` : `The copy of ${name} is gone`,
    );
    if (now === undefined || then === undefined) continue;
    const patch = createTwoFilesPatch(name, name, now, then, "now", "saved", { timeout: 1000 });
    if (patch) console.log(patch.replace(/^(Index: .*\n)?=+\n/, ""));
  }
}

async function restore(root: string, save: Save, files: SavedFile[], refs: SavedRef[]) {
  const problems: string[] = [];
  const overwritten: SavedFile[] = [];
  const ready: SavedFile[] = [];
  for (const file of files) {
    const stat = linkStatOf(file.path);
    const copy = stat && stat.size <= MAX_SAVED.bytes && await saveFile(file.path);
    if (copy) overwritten.push(copy);
    if (copy || !stat) ready.push(file);
    else problems.push(`${shown(file.path)}: what is there now cannot be saved, so move it first`);
  }
  const undo = addSave([root], {
    cause: "restore",
    label: `before gate restore ${save.id}`,
    files: overwritten,
  });
  if (overwritten.length && !undo) {
    throw new UserError(
      `Cannot save what would be overwritten: ${statePath()} is full or not writable`,
    );
  }

  const attempt = (name: string, work: Promise<string | void>) =>
    work.then(
      (done) => console.log(`Restored ${done ?? name}`),
      (error) => problems.push(`${name}: ${messageOf(error)}`),
    );
  for (const file of ready) await attempt(shown(file.path), putBack(file));
  for (const ref of refs.toReversed()) await attempt(nameOf(ref), putRefBack(ref));
  if (overwritten.length) console.log(`To get back what this overwrote: gate restore ${undo}`);
  for (const problem of problems) console.error(`gate: cannot restore ${problem}`);
  log({ type: "gate", project: root, message: `Restored ${save.id}, saved ${save.label}` });
  return problems.length ? 1 : 0;
}

async function checkedCopy(blob: string): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = readCopy(blob);
  if (!bytes) throw new Error("its copy was removed to keep within the size limit");
  if (await blobName(bytes, blob) !== blob) throw new Error("its copy is damaged");
  return bytes as Uint8Array<ArrayBuffer>;
}

/** A link that stands at the path is replaced, and never written through. */
async function putBack(file: SavedFile): Promise<void> {
  const bytes = await checkedCopy(blobOf(file.id)!);
  const folder = dirname(file.path);
  if (realPath(folder) !== folder) throw new Error("its folder has become a link");
  Deno.mkdirSync(folder, { recursive: true });
  if (isLink(file) || linkStatOf(file.path)?.isSymlink) remove(file.path);
  if (isLink(file)) return Deno.symlinkSync(new TextDecoder().decode(bytes), file.path);
  const mode = parseInt(file.id, 8) & 0o7777;
  writeAtomic(file.path, bytes, mode);
  Deno.chmodSync(file.path, mode);
}

async function putRefBack(
  { path, branch, commit, subject, pack }: SavedRef,
): Promise<string | void> {
  await git(path, ["unpack-objects", "-q"], { input: await checkedCopy(pack) });
  if (branch === undefined) {
    const stashes = await git(path, ["stash", "list", "--format=%H"]);
    if (!stashes.includes(commit)) await git(path, ["stash", "store", "-m", subject, commit]);
    return;
  }
  const now = await tryGit(path, ["rev-parse", "-q", "--verify", `refs/heads/${branch}`]);
  const name = now && now !== commit ? `${branch}-${commit.slice(0, 7)}` : branch;
  if (now !== commit) await git(path, ["branch", "--no-track", "--", name, commit]);
  return `the branch ${name}`;
}

function isLink({ id }: SavedFile): boolean {
  return id.startsWith("120");
}

function nameOf({ branch, subject }: SavedRef): string {
  return branch === undefined ? `the stash "${oneLine(subject)}"` : `the branch ${branch}`;
}

function shown(path: string): string {
  return oneLine(relative(realPath(Deno.cwd()), path));
}
