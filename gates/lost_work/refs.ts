// The branches and stashes whose commits a command would leave nowhere else.
import { join } from "@std/path";
import type { PlayedRepository } from "../../lib/shell/git/discards.ts";
import { gitCall } from "../../lib/shell/git/git_call.ts";
import type { WorkTree } from "../../lib/shell/git/work_tree.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { changedAt, statOf } from "../../lib/system/files.ts";
import { clip, oneLine } from "../../lib/text/wording.ts";
import type { SessionWork } from "../../lib/turn/session_work.ts";

export interface LostRef {
  tree: WorkTree;
  /** Undefined for a stash. */
  branch?: string;
  commit: string;
  subject: string;
  /** The commits that stay, and on which the lost ones rest. */
  bases: string[];
  isOthers: boolean;
}

interface Commit {
  name: string;
  parents: string[];
  authored: number;
  committed: number;
  subject: string;
  paths: string[];
}

const LOG = [
  "log",
  "--format=%x01%H %at %ct %P%x02%s%x02",
  "--name-only",
  "--no-renames",
  "-z",
  "--no-show-signature",
];
const PATCH = ["-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames"];
/** The subcommands after which the commits of a branch that they name are somewhere else too. */
const KEEPS_COMMITS = /^(merge|push|rebase|cherry-pick|tag|bundle|reset|pull)$/;
const MAX_SEARCHED_COMMITS = 1000;
const MAX_REFS = 50;

export async function lostRefs(
  { tree, deletedBranches, droppedStashes, appliedStashes }: PlayedRepository,
  work: SessionWork,
  commands: SimpleCommand[],
): Promise<LostRef[]> {
  const stashes = droppedStashes.slice(0, MAX_REFS).map(async (name): Promise<LostRef> => {
    const { isOwn, subject, base, paths } = await readStash(name, tree, work);
    const isApplied = appliedStashes.includes(name) || wasApplied(name, paths, work);
    return { tree, commit: name, subject, bases: [base], isOthers: !isOwn && !isApplied };
  });
  const branches = deletedBranches.slice(0, MAX_REFS)
    .map((branch) => lostBranch(branch, deletedBranches, tree, work, commands));
  return (await Promise.all([...stashes, ...branches])).filter((ref) => ref !== undefined);
}

/** A stash that the session has applied is in the working tree, where it is guarded as files. */
export function appliedMark({ scope: { session, project } }: SessionWork, stash: string): string {
  return session.projectPath(project.root, "applied-stashes", stash);
}

/** Git may have refused, and then the files are older than the attempt. */
function wasApplied(stash: string, paths: string[], work: SessionWork): boolean {
  const attempt = statOf(appliedMark(work, stash))?.mtime?.getTime() ?? Infinity;
  return paths.every((path) => changedAt(join(work.scope.project.root, path)) >= attempt);
}

export async function readStash(name: string, tree: WorkTree, work: SessionWork) {
  const commits = await commitsIn(tree, ["-c", name, `^${name}^1`]);
  const { subject, parents: [base], committed } = commits.find((commit) => commit.name === name)!;
  const paths = [...new Set(commits.flatMap((commit) => commit.paths))];
  return { subject, base, paths, isOwn: await work.ownsObject(name, paths, committed) };
}

async function lostBranch(
  branch: string,
  deleted: string[],
  tree: WorkTree,
  work: SessionWork,
  commands: SimpleCommand[],
): Promise<LostRef | undefined> {
  const ref = `refs/heads/${branch}`;
  const naming = commands.flatMap((command) => gitCall(command) ?? [])
    .filter(({ rest }) => rest.some((word) => word.replace(/^:/, "") === branch));
  const deletesOnRemote = naming.some(({ name, rest }) =>
    name === "push" && rest.some((word) => ["-d", "--delete", `:${branch}`].includes(word))
  );
  const others = [
    ...deleted.map((name) => `--exclude=${name}`),
    "--branches",
    ...deletesOnRemote ? [`--exclude=*/${branch}`] : [],
    "--remotes",
    "--tags",
  ];
  const commits = await commitsIn(tree, [ref, "--not", ...others]).catch(() => []);
  if (!commits.length) return undefined;
  const names = new Set(commits.map(({ name }) => name));
  const bases = [...new Set(commits.flatMap(({ parents }) => parents))].filter((name) =>
    !names.has(name)
  );
  const lost = { tree, branch, commit: commits[0].name, subject: commits[0].subject, bases };

  const isKept = !deletesOnRemote && naming.some(({ name }) => KEEPS_COMMITS.test(name));
  if (isKept || await areOwn(commits, work)) return { ...lost, isOthers: false };
  // A branch that was fetched, as for a pull request, can be fetched again.
  const lastMove = await tree.ask(["log", "-g", "-1", "--format=%gs", ref, "--"]).catch(() => "");
  return {
    ...lost,
    isOthers: !lastMove.startsWith("fetch") && !await isSquashed(commits, bases, others, tree),
  };
}

/** A rebase or an amend makes new commits of old work, but keeps the time of its author. */
async function areOwn(commits: Commit[], work: SessionWork): Promise<boolean> {
  for (const { name, paths, authored, committed } of commits) {
    const isNew = authored >= Math.floor(work.authorship.began / 1000);
    if (!isNew || !await work.ownsObject(name, paths, committed)) return false;
  }
  return true;
}

/** Whether the same changes are on another branch, as one commit or one by one. */
async function isSquashed(commits: Commit[], bases: string[], others: string[], tree: WorkTree) {
  const [tip] = commits;
  const paths = [...new Set(commits.flatMap(({ paths }) => paths))];
  if (!bases.length || !paths.length || paths.length > MAX_SEARCHED_COMMITS) return false;
  const patchIds = async (args: string[]): Promise<string[]> => {
    const ids = await tree.ask(["patch-id", "--stable"], undefined, await tree.ask(args));
    return ids.match(/^\w+/gm) ?? [];
  };
  const log = [
    "--literal-pathspecs",
    "log",
    "--format=commit %H",
    "--no-merges",
    ...PATCH,
    `-${MAX_SEARCHED_COMMITS}`,
  ];
  const [newestBase] = (await tree.ask(["merge-base", "--independent", ...bases])).split("\n");
  const [whole, each, elsewhere] = await Promise.all([
    patchIds(["diff", ...PATCH, newestBase, tip.name, "--"]),
    patchIds([...log, tip.name, "--not", ...bases, "--"]),
    patchIds([...log, ...others, "--not", ...bases, "--", ...paths]),
  ]);
  return [whole, each].some((ids) => ids.length && ids.every((id) => elsewhere.includes(id)));
}

async function commitsIn(tree: WorkTree, range: string[]): Promise<Commit[]> {
  const listing = await tree.ask([...LOG, "--root", ...range, "--"]);
  return listing.split("\x01").slice(1).map((record) => {
    const [header, subject, paths] = record.split("\x02");
    const [name, authored, committed, ...parents] = header.trim().split(" ");
    return {
      name,
      parents,
      authored: Number(authored),
      committed: Number(committed),
      subject: clip(oneLine(subject), 80),
      paths: paths.replace(/^\0?\n/, "").split("\0").filter(Boolean),
    };
  });
}
