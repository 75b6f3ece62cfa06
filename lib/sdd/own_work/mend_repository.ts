// Puts one repository back in order after an agent: its refs, its branch, its commits and its index.
import { delay } from "@std/async/delay";
import { join, resolve } from "@std/path";
import { isLocalData } from "../../catalog/paths.ts";
import { exists, isFolder, modifiedSince, remove } from "../../system/files.ts";
import { pathsUp } from "../../system/folder.ts";
import { git, gitFields, tryGit } from "../../system/git.ts";
import { listed } from "../../text/wording.ts";
import {
  AGENT_MARK,
  agentCommitsSince,
  agentCommitTest,
  commitsSince,
  entriesOf,
  headOf,
  isAncestor,
  movesOfHead,
  pathsOf,
  setEntries,
  short,
  stagedSince,
} from "../git/history.ts";
import { removeFromCommits } from "../git/remove_from_commits.ts";
import type { Mending } from "./held.ts";
import { type HeldRepository, readRefs } from "./inventory.ts";
import { findLeaks } from "./leaks.ts";
import { refill } from "./mend_files.ts";

const LOCAL_SETTINGS = /\.local(\.\w+)?$/;
const LOCK_PATIENCE_MS = 2000;
const REASON = `${AGENT_MARK.GIT_REFLOG_ACTION}: put back`;

export interface MendedRepository {
  /** What the agent did to the branch, which has been undone. */
  undone?: string;
  /** The person has left the branch or rewritten it, so their work may have gone on purpose. */
  movedOn: boolean;
  /** The paths, from the project's root, that the person has committed meanwhile. */
  committed: string[];
  /** Further paths that hold the person's work now. */
  leaks: string[];
}

export async function mendRepository(
  mending: Mending,
  repository: HeldRepository,
): Promise<MendedRepository> {
  const { project: { root }, held, person, isListed } = mending;
  const { folder = "", head } = repository;
  const place = join(root, folder);
  await dropStaleLocks(mending, repository, place);
  const popped = await returnRefs(mending, repository, place);
  const { undone, movedOn } = await returnToBranch(mending, repository, place);
  await returnOtherBranches(mending, repository, place);

  const commits = await agentCommitsSince(place, head, held.plan);
  const others = (await commitsSince(place, head)).filter((commit) => !commits.includes(commit));
  const committed = new Set(await pathsOf(place, others));
  const paths = new Set([
    ...repository.paths.filter((path) => !committed.has(path)),
    ...popped.filter((path) => !isListed(join(folder, path))),
  ]);
  const ignored = new Set(repository.ignored);
  const isOwn = (path: string) => {
    const wasIgnored = ignored.has(path) || pathsUp(path).some((up) => ignored.has(`${up}/`));
    // A task may be about tracking what was ignored.
    const mayBeTracked = isListed(join(folder, path)) && !isLocalData(path) &&
      !LOCAL_SETTINGS.test(path);
    return paths.has(path) || wasIgnored && !mayBeTracked;
  };

  const leaks = folder ? [] : await findLeaks(mending, commits, isOwn);
  const swept = (await pathsOf(place, commits)).filter((path) =>
    isOwn(path) || leaks.includes(path)
  );
  if (swept.length) {
    await removeFromCommits(place, head, swept);
    const names = listed(swept.map((path) => join(folder, path)));
    person.tell(`The agent committed your uncommitted work, so gate took it out again: ${names}`);
  }
  if (!movedOn) {
    await returnIndex(repository, place, (path) => isOwn(path) || leaks.includes(path), committed);
  }
  const fromRoot = (some: Iterable<string>) => [...some].map((path) => join(folder, path));
  return {
    undone,
    movedOn,
    committed: fromRoot(committed),
    leaks: fromRoot([...leaks, ...popped.filter(isOwn)]),
  };
}

/** Git leaves its lock behind when it is killed along with an agent. */
async function dropStaleLocks({ held }: Mending, { ref }: HeldRepository, place: string) {
  const names = ["index", "HEAD", ref ?? "HEAD"].flatMap((name) => ["--git-path", `${name}.lock`]);
  const locks = (await git(place, ["rev-parse", ...names])).trim().split("\n")
    .map((lock) => resolve(place, lock)).filter((lock) =>
      modifiedSince(lock, held.since ?? Infinity)
    );
  if (!locks.length) return;
  const seenAt = Date.now();
  await delay(LOCK_PATIENCE_MS);
  for (const lock of locks) if (exists(lock) && !modifiedSince(lock, seenAt)) remove(lock);
}

/** Brings back the branches, tags and stashes that are gone. Gives the paths in those stashes. */
async function returnRefs(mending: Mending, repository: HeldRepository, place: string) {
  const { head, staged, refs = {}, stashes = [] } = repository;
  const blobs = staged.filter(([, entry]) => /^1[02]/.test(entry)).map(([, e]) => e.split(" ")[1]);
  const needed = [head, ...blobs, ...Object.values(refs), ...stashes.map(([commit]) => commit)];
  const found = await git(place, ["cat-file", "--batch-check"], {
    input: `${needed.join("\n")}\n`,
  });
  if (found.includes("missing")) {
    refill(mending, ({ path }) => /\.git\/(.*\/)?objects\//.test(path));
  }

  const now = await readRefs(place);
  const returned: string[] = [];
  for (const [ref, commit] of Object.entries(refs).filter(([ref]) => !now.refs[ref])) {
    await git(place, ["update-ref", "-m", REASON, ref, commit]);
    returned.push(nameOf(ref));
  }
  const dropped = stashes.filter(([commit]) => !now.stashes.some(([other]) => other === commit));
  // Once its reflog has expired, a stash that is still the ref's value could not be stored again.
  if (dropped.length && !now.stashes.length) await git(place, ["stash", "clear"]);
  const paths: string[] = [];
  for (const [commit, message] of dropped.toReversed()) {
    await git(place, ["stash", "store", "-q", "-m", message, commit]);
    returned.push(`the stash "${message}"`);
    paths.push(
      ...await gitFields(place, ["diff-tree", "-r", "-z", "--name-only", `${commit}^`, commit]),
    );
    const untracked = ["ls-tree", "-rz", "--name-only", `${commit}^3`];
    paths.push(...await gitFields(place, untracked).catch(() => []));
  }
  if (returned.length) {
    mending.person.tell(`These were deleted, so gate put them back: ${listed(returned)}`);
  }
  return paths;
}

/** Undoes an agent's switch to another branch, or its rewriting of commits from before its task. */
async function returnToBranch(mending: Mending, repository: HeldRepository, place: string) {
  const { held, watched, isListed } = mending;
  const { folder, head, ref } = repository;
  const { ref: refNow } = await readRefs(place);
  const floor = !folder && held.floor || head;
  const isInOrder = (!ref || ref === refNow) && await isAncestor(place, floor);
  if (isInOrder || folder && isListed(folder)) return { movedOn: false };
  const [lastMove] = await movesOfHead(place);
  const isAgents = lastMove?.byAgent ?? (watched || (await agentCommitTest(place, head))(head));
  if (!ref || !isAgents) return { movedOn: true };

  // The files come first, so that after a kill this is done again.
  const left = await tryGit(place, ["rev-parse", "-q", "--verify", "HEAD"]);
  const differing = await entriesOf(place, [left ? `${head} ${left}` : head]);
  await setEntries(place, differing.map(({ path, id }) => [path, id.replace(":", " ")]));
  for (const { path, id } of differing) {
    if (id.startsWith("0") && !isFolder(join(place, path))) remove(join(place, path));
  }
  const input = differing.filter(({ id }) => !id.startsWith("0")).map(({ path }) => `${path}\0`);
  await git(place, ["checkout-index", "-fuz", "--stdin"], { input: input.join("") });
  for (const operation of ["rebase", "merge", "cherry-pick"]) {
    await tryGit(place, [operation, "--quit"]);
  }
  await git(place, ["update-ref", "-m", REASON, "--no-deref", ref, head]);
  if (ref !== "HEAD") await git(place, ["symbolic-ref", "-m", REASON, "HEAD", ref]);

  const deed = ref === refNow ? "rewrote commits from before its task" : "switched branches";
  const undone = `The agent ${deed}${folder ? ` in ${folder}` : ""}, so gate went back to ` +
    `${short(head)}.${left ? ` The agent had ended at ${short(left)}.` : ""}`;
  mending.person.tell(undone);
  return { undone, movedOn: false };
}

/** Takes the agent's commits off the other branches, where nobody would review or search them. */
async function returnOtherBranches(
  { person }: Mending,
  { head, refs }: HeldRepository,
  place: string,
) {
  const now = await readRefs(place);
  const moved = Object.entries(refs ? now.refs : {})
    .filter(([ref, tip]) => ref.startsWith("refs/heads/") && ref !== now.ref && tip !== refs![ref]);
  for (const [ref, tip] of moved) {
    const [name, old] = [nameOf(ref), refs![ref]];
    const isKnown = Object.values(refs!).includes(tip) || await isAncestor(place, tip, head);
    if (!isKnown && (await agentCommitTest(place, head))(tip) && !await isCheckedOut(place, ref)) {
      await git(place, ["update-ref", "-m", REASON, ...old ? [ref, old] : ["-d", ref]]);
      person.tell(`The agent put ${short(tip)} on the branch ${name}, so gate undid that.`);
    } else if (old && !await isAncestor(place, old, ref)) {
      person.tell(
        `The branch ${name} no longer holds ${short(old)}, where it was before the agent.`,
      );
    }
  }
}

async function isCheckedOut(place: string, ref: string): Promise<boolean> {
  return !!await tryGit(place, ["for-each-ref", "--format=%(worktreepath)", ref]);
}

function nameOf(ref: string): string {
  return ref.replace(/^refs\/\w+\//, "");
}

async function returnIndex(
  { staged, hidden = [] }: HeldRepository,
  place: string,
  isOwn: (path: string) => boolean,
  committed: Set<string>,
): Promise<void> {
  const now = await stagedSince(place, await headOf(place));
  const wanted = new Map([
    ...[...now].filter(([path]) => isOwn(path)).map(([path, [entry]]) => [path, entry] as const),
    ...staged.filter(([path]) => !committed.has(path)).map(([path, entry]) =>
      [path, entry] as const
    ),
  ]);
  await setEntries(place, [...wanted].filter(([path, entry]) => entry !== now.get(path)?.[1]));
  if (!hidden.length) return;
  const shown = new Set(await gitFields(place, ["ls-files", "-zv"]));
  const lost = hidden.filter(([path]) => shown.has(`H ${path}`));
  for (const [flag, files] of Map.groupBy(lost, ([, flag]) => flag)) {
    const input = files.map(([path]) => `${path}\0`).join("");
    await git(place, ["update-index", `--${flag}`, "-z", "--stdin"], { input });
  }
}
