// Agents work in the person's checkout. What was uncommitted there is noted before each one starts,
// and afterwards taken out of its commits and put back as it was.
import { dirname, join } from "@std/path";
import { bytesIn, readTreeWithCopies, type Scope } from "../project/snapshot.ts";
import { type DirtyFile, readTree } from "../project/tree.ts";
import { projectStatePath, readRecord, writePrivate } from "../state/records.ts";
import { Session } from "../state/session.ts";
import { exists, remove } from "../system/files.ts";
import { git, gitFields } from "../system/git.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { listed } from "../wording.ts";
import {
  agentCommitsSince,
  commitsSince,
  headOf,
  pathsOf,
  setEntries,
  stagedSince,
} from "./_history.ts";
import { removeFromCommits } from "./_remove_from_commits.ts";
import { mustStore, type TaskProgress } from "./progress.ts";
import type { PlanRun, Run } from "./run.ts";

/** The person's uncommitted work. */
export interface OwnWork {
  head: string;
  files: DirtyFile[];
  /** `[path, "mode blob"]`. */
  staged: string[][];
  /** Of all of it. */
  paths: string[];
}

type Held = OwnWork & { plan: string; session?: string };

/** Putting things in order goes on after the person has interrupted. */
export const NEVER = new AbortController().signal;

/** All that is uncommitted, but for what the task's own agents left. */
export async function readOwnWork(root: string, task?: TaskProgress): Promise<OwnWork> {
  const tree = await readTree(root, NEVER);
  const left = new Set(
    tree.files.filter((f) => task?.leftovers[f.path] === f.id).map((f) => f.path),
  );
  const files = tree.files.filter(({ path }) => !left.has(path));
  const staged = [...await stagedSince(root, tree.head!)]
    .filter(([path]) => !left.has(path)).map(([path, [, entry]]) => [path, entry]);
  // An untracked repository is listed as a folder, and `git add -A` would commit a link to it.
  const repositories = (await gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard"]))
    .filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  const paths = [
    ...files.map(({ path }) => path),
    ...staged.map(([path]) => path),
    ...repositories,
  ];
  return { head: tree.head!, files, staged, paths: [...new Set(paths)] };
}

/** Does `work`, and then undoes whatever it did to the person's own. */
export async function protecting<T>(run: PlanRun, own: OwnWork, work: () => Promise<T>) {
  if (!own.paths.length) return await work();
  const held = { ...own, plan: run.plan.id, session: run.session.id };
  await readTreeWithCopies(run, NEVER);
  mustStore(heldPath(run), held);
  try {
    return await work();
  } finally {
    await putBack(run, held, { watched: true });
  }
}

/** Makes up for a run that was killed while an agent worked. */
export async function recoverOwnWork(run: Run): Promise<void> {
  const held = readRecord<Held>(heldPath(run));
  if (held) await putBack(run, held, { watched: false });
}

/** Copies of the person's work stay for as long as it may have to be put back. */
export function dropCopies(run: Run): void {
  if (!exists(heldPath(run))) remove(run.session.path());
}

/** Unless gate `watched` all along, a file that is back in its committed state may be meant so. */
async function putBack(run: Run, held: Held, { watched }: { watched: boolean }): Promise<void> {
  const { project: { root }, person } = run;
  const agents = await agentCommitsSince(root, held.head, held.plan);
  const others = (await commitsSince(root, held.head)).filter((c) => !agents.includes(c));
  const committedByPerson = new Set(await pathsOf(root, others));
  const paths = new Set(held.paths.filter((path) => !committedByPerson.has(path)));

  const swept = (await pathsOf(root, agents)).filter((path) => paths.has(path));
  if (swept.length) {
    await removeFromCommits(root, held.head, swept);
    person.tell(
      `The agent committed your uncommitted work, so gate took it out again: ${listed(swept)}`,
    );
  }

  // The index comes first: git sees a file that is staged as deleted as untracked.
  const now = await stagedSince(root, await headOf(root));
  const dirtyIds = async () =>
    new Map((await readTree(root, NEVER)).files.map((f) => [f.path, f.id]));
  const stillOpen = watched ? undefined : await dirtyIds();
  const wanted = new Map(held.staged.map(([path, entry]) => [path, entry]));
  await setEntries(
    root,
    [...paths].filter((path) => !stillOpen || stillOpen.has(path) || now.has(path))
      .map((path) => [path, wanted.get(path) ?? now.get(path)?.[0] ?? ""])
      .filter(([path, entry]) => entry && entry !== now.get(path)?.[1]),
  );

  const ids = await dirtyIds();
  const scope: Scope = { ...run, session: new Session(held.session, root) };
  for (const { path, id } of held.files.filter(({ path }) => paths.has(path))) {
    if (ids.get(path) === id) continue;
    const bytes = await bytesIn(scope, held, path);
    if (watched && !ids.has(path) && bytes !== undefined) {
      restore(join(root, path), id, bytes);
      person.tell(`The agent discarded your uncommitted change, so gate put it back: ${path}`);
    } else if (bytes) {
      const copy = projectStatePath(root, "sdd", "kept", id!.slice(-8), path);
      writePrivate(copy, bytes);
      person.tell(`${path} had uncommitted work, and has changed since. As it was: ${copy}`);
    } else person.tell(`${path} had uncommitted work, and has changed since. Gate has no copy.`);
  }
  await git(root, ["update-index", "-q", "--refresh"]).catch(() => {/* It only saves time. */});
  remove(heldPath(run));
}

function restore(file: string, id: string | null, bytes: Uint8Array | null): void {
  remove(file);
  if (!id || !bytes) return;
  Deno.mkdirSync(dirname(file), { recursive: true });
  if (id.startsWith("120000")) Deno.symlinkSync(new TextDecoder().decode(bytes), file);
  else writeAtomic(file, bytes, id.startsWith("100755") ? 0o755 : undefined);
}

function heldPath({ project }: Scope): string {
  return projectStatePath(project.root, "sdd", "held.json");
}
