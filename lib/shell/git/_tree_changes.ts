// What git's commands do to uncommitted files, stashes and branches.
import { resolve } from "@std/path";
import { linkStatOf } from "../../system/files.ts";
import { type Options, parseOptions } from "../../text/parse_options.ts";
import { isKnown, pathIn, UNKNOWN } from "../words.ts";
import { COMMIT_VALUED, type GitCall } from "./git_call.ts";
import { readRepository, setting } from "./repository.ts";
import {
  type ContentId,
  type DirtyEntry,
  isTracked,
  overwrite,
  type WorkTree,
} from "./work_tree.ts";

/** A stash that the text makes holds entries as they were, and an earlier one is a commit. */
type Stash = Map<DirtyEntry, Pick<DirtyEntry, "index" | "work">> | string;

/** One repository while a text is played through. */
export interface PlayedRepository {
  tree: WorkTree;
  /** Newest first. The earlier ones are read when a command first reaches them. */
  stashes: Stash[];
  hasReadStashes?: boolean;
  /** The commits of the earlier stashes that the text drops, and of those that it applies. */
  droppedStashes: string[];
  appliedStashes: string[];
  /** The entries that the text has put in a stash. */
  stashed: DirtyEntry[];
  deletedBranches: string[];
}

/** With `decidesStatus`, nothing after the call runs if it fails. */
type Call = GitCall & { folder: string; decidesStatus: boolean };
type TreeChange = (repository: PlayedRepository, call: Call) => unknown;

export const TREE_CHANGES: Record<string, TreeChange> = {
  add,
  commit,
  reset,
  restore,
  checkout,
  switch: checkout,
  "checkout-index"({ tree }, { rest, folder }) {
    const { operands, has } = parseOptions(rest);
    const overwrites = has("-f", "--force") && !has("--prefix") &&
      (operands.length || has("-a", "--all"));
    return overwrites && checkOutFiles(tree, operands, folder, { places: ["work"] });
  },
  "read-tree"({ tree }, { rest, folder }) {
    const { operands, has } = parseOptions(rest);
    return has("--reset") && has("-u") && resetHard(tree, folder, operands[0]);
  },
  async rm({ tree }, { rest, folder }) {
    const { operands, has } = parseOptions(rest);
    if (has("--cached")) {
      for (const entry of await tree.matching(operands, folder)) entry.index = null;
    }
  },
  clean,
  stash,
  branch({ deletedBranches }, { rest }) {
    const { operands, has } = parseOptions(rest);
    const forces = has("-D") || has("-d", "--delete") && has("-f", "--force");
    if (forces && !has("-r", "--remotes")) deletedBranches.push(...operands.filter(isKnown));
  },
  "update-ref"({ deletedBranches }, { rest }) {
    const { operands: [ref = ""], has } = parseOptions(rest, "-m");
    if (has("-d") && ref.startsWith("refs/heads/")) deletedBranches.push(ref.slice(11));
  },
};

/** False for the commands that throw nothing away, and only matter for those after them. */
export function mayDiscard({ name, rest }: GitCall): boolean {
  if (name === "reset") return rest.some((word) => /^--(ha|me)/.test(word));
  if (name === "submodule") return true;
  if (name === "worktree") return rest[0] === "remove";
  if (name !== "restore") {
    return Object.hasOwn(TREE_CHANGES, name) && !/^(add|commit|rm)$/.test(name);
  }
  const { has } = parseOptions(rest, "-s --source");
  return !has("-S", "--staged") || has("-W", "--worktree");
}

function pathspecsOf({ operands, has }: Options): string[] {
  return has("--pathspec-from-file") ? [UNKNOWN] : operands;
}

async function add({ tree }: PlayedRepository, { rest, folder }: Call) {
  const options = parseOptions(rest);
  const { operands, has } = options;
  if (has("-n", "--dry-run") || !operands.length && !has("-A", "--all", "-u", "--update")) return;
  for (const entry of await tree.matching(operands, folder, { ignored: has("-f", "--force") })) {
    if (has("-N", "--intent-to-add")) entry.index ??= "";
    else if (entry.index !== null || !has("-u", "--update")) entry.index = entry.work;
  }
}

async function commit({ tree }: PlayedRepository, { rest, folder, decidesStatus }: Call) {
  const { operands, has } = parseOptions(rest, COMMIT_VALUED);
  if (has("--dry-run")) return;
  for (const entry of await tree.matching(operands, folder)) {
    if (entry.index !== null && (operands.length || has("-a", "--all"))) entry.index = entry.work;
    entry.head = entry.index;
    entry.elsewhere.add(entry.head);
    // A hook can refuse the commit, and what follows a `;` then meets the work itself.
    if (!decidesStatus) entry.mayBeUncommitted = true;
  }
}

async function reset({ tree }: PlayedRepository, { rest, folder }: Call) {
  const { operands, given, has, dashesAt } = parseOptions(rest);
  // Git accepts any unambiguous start of an option's name.
  if (given.some(({ name }) => /^--ha(rd?)?$/.test(name))) {
    return await resetHard(tree, folder, operands[0]);
  }
  if (has("--soft", "--keep")) return;
  const pathspecs = operands.slice(dashesAt ?? (namesFiles(operands[0], folder) ? 0 : 1));
  for (const entry of await tree.matching(pathspecs, folder)) {
    if (!has("--merge")) entry.index = entry.head;
    else if (entry.work === entry.index && !entry.isUnmerged) putBack(entry, entry.head);
  }
}

/** Tracked files become those of `revision`, as do other files that stand in their way. */
async function resetHard(tree: WorkTree, folder: string, revision?: string) {
  const [entries, target, inTheWay] = await Promise.all([
    tree.matching([], folder),
    tree.differences(revision),
    tree.inTheWayOf(revision),
  ]);
  for (const entry of new Set([...entries.filter(isTracked), ...inTheWay])) {
    entry.head = target.has(entry.file) ? target.get(entry.file)! : entry.head;
    putBack(entry, entry.head);
  }
}

function putBack(entry: DirtyEntry, id: ContentId, sure = true): void {
  overwrite(entry, "index", id, sure);
  overwrite(entry, "work", id, sure);
  entry.elsewhere.add(id);
}

function restore({ tree }: PlayedRepository, { rest, folder }: Call) {
  const options = parseOptions(rest, "-s --source");
  const { has, value } = options;
  const pathspecs = pathspecsOf(options);
  const staged = has("-S", "--staged");
  if (!pathspecs.length && !has("-p", "--patch")) return;
  return checkOutFiles(tree, pathspecs, folder, {
    source: value("-s", "--source") ?? (staged ? "HEAD" : undefined),
    places: !staged ? ["work"] : has("-W", "--worktree") ? ["index", "work"] : ["index"],
    removes: !has("--overlay"),
    takesSide: has("--ours", "--theirs", "-m", "--merge"),
  });
}

async function checkout({ tree }: PlayedRepository, { name, rest, folder }: Call) {
  const creating = ["-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"];
  const options = parseOptions(rest, creating.join(" "));
  const { has, dashesAt } = options;
  const operands = pathspecsOf(options);
  const mayNameFiles = name === "checkout" && !has(...creating, "--detach", "-t", "--track");
  let first = !mayNameFiles
    ? operands.length
    : dashesAt ?? (namesFiles(operands[0], folder) ? 0 : 1);
  // A branch wins over a folder of the same name.
  if (dashesAt === undefined && first === 0 && /^\w[\w./-]*$/.test(operands[0])) {
    const verify = ["rev-parse", "-q", "--verify", `${operands[0]}^{commit}`];
    first = await tree.ask(verify).then(() => 1, () => 0);
  }
  const [source, pathspecs] = [first ? operands[0] : undefined, operands.slice(first)];
  if (pathspecs.length || has("-p", "--patch")) {
    const takesSide = has("--ours", "--theirs", "-m", "--merge", "--conflict");
    const places = source ? ["index", "work"] as const : ["work"] as const;
    await checkOutFiles(tree, pathspecs, folder, { source, places, takesSide });
  } else if (has("-f", "--force", "--discard-changes")) await resetHard(tree, folder, source);
}

function namesFiles(word: string | undefined, folder: string): boolean {
  if (!word) return false;
  return /[*?]|^:|^\.$/.test(word) || !!linkStatOf(pathIn(folder, word) ?? "");
}

interface FileCheckout {
  /** The index, where it is undefined. */
  source?: string;
  places: readonly ("index" | "work")[];
  /** A tracked file that the source lacks is removed. */
  removes?: boolean;
  /** It resolves a conflict, for which git has both sides. */
  takesSide?: boolean;
}

async function checkOutFiles(
  tree: WorkTree,
  pathspecs: string[],
  folder: string,
  how: FileCheckout,
) {
  const { source, places, removes, takesSide } = how;
  const [entries, target] = await Promise.all([
    tree.matching(pathspecs, folder, { ignored: !!source && source !== "HEAD" }),
    tree.differences(source),
  ]);
  for (const entry of entries) {
    const id = !source
      ? entry.index
      : target.has(entry.file)
      ? target.get(entry.file)!
      : entry.head;
    if (id === null && !(source && removes && entry.index !== null)) continue;
    if (source) entry.elsewhere.add(id);
    if (!places.includes("work")) entry.index = id;
    else if (entry.isUnmerged && !source) overwrite(entry, "work", takesSide ? null : id, false);
    else for (const place of places) overwrite(entry, place, id, pathspecs.every(isKnown));
  }
}

/** Git's own dry run says what goes, but for what the text has staged or unstaged before. */
async function clean({ tree }: PlayedRepository, call: Call) {
  const { operands, given, has } = parseOptions(call.rest, "-e --exclude");
  if (has("-n", "--dry-run", "-h")) return;
  if (!has("-f", "--force") && !await cleansUnforced(call)) return;
  const flags = given.flatMap(({ name, value = "" }) => {
    if (/^(-e|--exclude)$/.test(name)) return `--exclude=${value}`;
    return /^(-[dxXf]|--force)$/.test(name) ? name : [];
  });
  const sure = [...operands, ...flags].every(isKnown);
  const dryRun = [
    "-c",
    "core.quotePath=false",
    "clean",
    "-n",
    ...flags,
    "--",
    ...sure ? operands : [],
  ];
  const listing = await tree.ask(dryRun, call.folder).catch(() => "");
  const paths = [...listing.matchAll(/^Would remove (.*)$/gm)]
    .map(([, name]) => resolve(call.folder, unquoted(name)));
  const isPlain = !has("-x", "-X") && !tree.entries.size;
  const listed = isPlain || !paths.length ? tree.untracked(paths) : await tree.below(paths);
  const isUnstaged = (entry: DirtyEntry) => entry.index === null && entry.before.index !== null;
  const mayBeUnstaged = !has("-X") && [...tree.entries.values()].some(isUnstaged);
  const unstaged = mayBeUnstaged
    ? await tree.matching(operands.length ? operands : ["."], call.folder)
    : [];
  for (
    const entry of [...listed, ...unstaged.filter(isUnstaged)]
  ) {
    if (entry.index === null) overwrite(entry, "work", null, sure);
  }
}

async function cleansUnforced(call: Call): Promise<boolean> {
  const own = call.settings.findLast(([key]) => /^clean\.requireForce$/i.test(key))?.[1];
  return /^(false|no|off|0)$/i.test(
    own ?? setting(await readRepository(call), "clean.requireForce") ?? "",
  );
}

/** Git puts a name with a quote, a backslash or a control character in quotes, as C does. */
function unquoted(name: string): string {
  if (name[0] !== '"') return name;
  const letters: Record<string, string> = {
    a: "\x07",
    b: "\b",
    t: "\t",
    n: "\n",
    v: "\v",
    f: "\f",
    r: "\r",
  };
  return name.slice(1, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code) => code[1] ? String.fromCharCode(parseInt(code, 8)) : letters[code] ?? code,
  );
}

async function stash(repository: PlayedRepository, { rest, folder }: Call) {
  const options = parseOptions(rest, "-m --message");
  const isPush = !options.operands.length || options.dashesAt === 0;
  const [action, ...operands] = isPush ? ["push", ...options.operands] : options.operands;
  if (action === "push" || action === "save") {
    return await pushStash(repository, action === "push" ? operands : [], folder, options);
  }
  if (!["drop", "clear", "pop", "apply", "branch"].includes(action)) return;
  const name = operands[action === "branch" ? 1 : 0] ?? "0";
  const position = action === "clear"
    ? Infinity
    : Number(name.replace(/^(refs\/)?stash@\{|\}$/g, ""));
  const { stashes, tree } = repository;
  if (position >= stashes.length && !repository.hasReadStashes) {
    stashes.push(...(await tree.ask(["stash", "list", "--format=%H"])).split("\n").filter(Boolean));
    repository.hasReadStashes = true;
  }
  const reached = action === "clear" ? [...stashes] : stashes.slice(position, position + 1);
  const applies = action !== "drop" && action !== "clear";
  for (const one of reached) {
    if (action !== "apply") stashes.splice(stashes.indexOf(one), 1);
    if (typeof one === "string") {
      (applies ? repository.appliedStashes : repository.droppedStashes).push(one);
      continue;
    }
    for (const [entry, { index, work }] of one) {
      // Unless told otherwise, git stages only the new files again.
      if (applies) {
        Object.assign(entry, {
          work,
          index: entry.head && !options.has("--index") ? entry.head : index,
        });
      }
      if (action === "apply") continue;
      for (const id of [index, work].filter((id) => id !== entry.head)) {
        entry.elsewhere.delete(id);
        if (!applies) entry.discarded.set(id, true);
      }
    }
  }
}

async function pushStash(
  { tree, stashes, stashed }: PlayedRepository,
  pathspecs: string[],
  folder: string,
  { has }: Options,
) {
  const ignored = has("-a", "--all");
  const taken: Stash = new Map();
  for (const entry of await tree.matching(pathspecs, folder, { ignored })) {
    const { head, index, work } = entry;
    const isWanted = has("-S", "--staged")
      ? index !== head && index === work
      : isTracked(entry) || ignored || has("-u", "--include-untracked");
    if (!isWanted || index === head && work === head) continue;
    taken.set(entry, { index, work });
    entry.elsewhere.add(index).add(work);
    entry.index = entry.work = has("-k", "--keep-index") ? index : head;
  }
  if (taken.size) stashes.unshift(taken);
  stashed.push(...taken.keys());
}
