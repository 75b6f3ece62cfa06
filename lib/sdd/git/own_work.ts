// Agents work in the person's checkout. What was uncommitted there is noted before each one starts,
// and afterwards taken out of its commits and put back as it was.
import { relative } from "@std/path";
import type { DirtyFile } from "../../model/turn.ts";
import { projectStatePath, readRecord } from "../../state/records.ts";
import { exists, remove } from "../../system/files.ts";
import { git, gitFields } from "../../system/git.ts";
import { listed } from "../../text/wording.ts";
import { readTree } from "../../turn/tree.ts";
import type { Task } from "../planning/parse_plan.ts";
import { listedIn } from "../planning/task_files.ts";
import { mustStore, type TaskProgress } from "../progress.ts";
import type { PlanRun, Run } from "../run.ts";
import {
  ABSENT,
  copiesPath,
  keepCopies,
  restore,
  setAside,
  sizeOf,
  stampOf,
  type Version,
} from "./copies.ts";
import {
  agentCommitsSince,
  commitsSince,
  headOf,
  pathsOf,
  setEntries,
  stagedSince,
} from "./history.ts";
import { removeFromCommits } from "./remove_from_commits.ts";

/** The person's uncommitted work. */
export interface OwnWork {
  head: string;
  files: DirtyFile[];
  /** `[path, "mode blob"]`. */
  staged: string[][];
  /** Of all of it. */
  paths: string[];
  /** What git ignores, apart from that. A folder ends with a slash. */
  ignored: string[];
}

interface Held extends OwnWork {
  plan: string;
  taskFiles: string[];
  /** `files`, and those ignored ones that no build would bring back, which have no id. */
  versions: (Version & Partial<DirtyFile>)[];
}

const LOCAL_SETTINGS = /(?:^|\/)\.env[^/]*$|\.(?:env|local|local\.\w+)$/;
const IGNORED_IN = ["--literal-pathspecs", "ls-files", "-zoi", "--exclude-standard", "--"];
const STATUS = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"];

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
  const status = await gitFields(root, STATUS);
  const marked = (mark: string) => status.filter((l) => l.startsWith(mark)).map((l) => l.slice(3));
  // An untracked repository is listed as a folder, and `git add -A` would commit a link to it.
  const repositories = marked("??")
    .filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  const paths = [
    ...files.map(({ path }) => path),
    ...staged.map(([path]) => path),
    ...repositories,
  ];
  return { head: tree.head!, files, staged, paths: [...new Set(paths)], ignored: marked("!!") };
}

/** Does `work`, and then undoes whatever it did to the person's own. */
export async function protecting<T>(
  run: PlanRun,
  task: Task,
  own: OwnWork,
  work: () => Promise<T>,
) {
  if (!own.paths.length && !own.ignored.length) return await work();
  const { root } = run.project;
  const plans = await gitFields(root, [...IGNORED_IN, relative(root, run.planning)]);
  const ignored = new Set([...own.ignored.filter((path) => LOCAL_SETTINGS.test(path)), ...plans]);
  const versions = [...own.files, ...[...ignored].map((path) => ({ path }))]
    .map((file) => ({ ...file, stamp: stampOf(root, file.path) }));
  const held = { ...own, plan: run.plan.id, taskFiles: task.files, versions };
  keepCopies(root, versions);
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
  remove(run.session.path());
  if (!exists(heldPath(run))) remove(copiesPath(run.project.root));
}

/** Unless gate `watched` all along, a file that is back in its committed state may be meant so. */
async function putBack(run: Run, held: Held, { watched }: { watched: boolean }): Promise<void> {
  const { project: { root }, person } = run;
  const agents = await agentCommitsSince(root, held.head, held.plan);
  const others = (await commitsSince(root, held.head)).filter((c) => !agents.includes(c));
  const committedByPerson = new Set(await pathsOf(root, others));
  const paths = new Set(held.paths.filter((path) => !committedByPerson.has(path)));

  // A task may be about tracking what was ignored.
  const isListed = listedIn(held.taskFiles, root, run.folder);
  const ignored = new Set(held.ignored);
  const wasIgnored = (path: string) =>
    ignored.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => ignored.has(path.slice(0, index! + 1)));
  const moved = await movedTo(root, held);
  const swept = (await pathsOf(root, agents)).filter((path) =>
    paths.has(path) || moved.has(path) ||
    wasIgnored(path) && (!isListed(path) || LOCAL_SETTINGS.test(path))
  );
  swept.forEach((path) => paths.add(path));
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
  const restored: string[] = [];
  for (const version of held.versions.filter(({ path }) => !committedByPerson.has(path))) {
    const { path, id } = version;
    const stamp = stampOf(root, path);
    if (stamp && stamp === version.stamp || id !== undefined && id === ids.get(path)) continue;
    const discarded = id === undefined ? stamp === ABSENT && !isListed(path) : !ids.has(path);
    if (watched && discarded && restore(root, version)) restored.push(path);
    else {
      const copy = setAside(root, version);
      const whence = copy ? ` As it was: ${copy}` : "";
      person.tell(`${path} had uncommitted work, and has changed since.${whence}`);
    }
  }
  if (restored.length) {
    person.tell(`Your uncommitted work was discarded, so gate put it back: ${listed(restored)}`);
  }
  await git(root, ["update-index", "-q", "--refresh"]).catch(() => {/* It only saves time. */});
  remove(heldPath(run));
}

/** The paths in the index that have the content of a file of the person's that is gone. */
async function movedTo(root: string, { head, versions }: Held): Promise<Set<string>> {
  const gone = versions.filter((file) => sizeOf(file) > 0 && stampOf(root, file.path) === ABSENT);
  const entries = new Set(gone.map(({ id }) => id?.replace(":", " ")));
  const staged = gone.length ? [...await stagedSince(root, head)] : [];
  return new Set(staged.filter(([, [, entry]]) => entries.has(entry)).map(([path]) => path));
}

function heldPath({ project }: Run): string {
  return projectStatePath(project.root, "sdd", "held.json");
}
