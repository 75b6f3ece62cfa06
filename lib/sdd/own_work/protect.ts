// Agents work in the person's checkout, where the installs, settings and services of the checks are.
// So all that is the person's is noted before each one starts, and put in order after it.
import { join } from "@std/path";
import type { Project } from "../../model/project.ts";
import { projectStatePath, readRecord, statePath, writeRecord } from "../../state/records.ts";
import { exists, remove } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { listed } from "../../text/wording.ts";
import type { Task } from "../planning/parse_plan.ts";
import { listedIn } from "../planning/task_files.ts";
import { type Person, type PlanRun, Stopped } from "../run.ts";
import { Copies } from "./copies.ts";
import type { Held, Mending } from "./held.ts";
import { type OwnWork, takeInventory } from "./inventory.ts";
import { mendFiles, refill, wipedFolders } from "./mend_files.ts";
import { type MendedRepository, mendRepository } from "./mend_repository.ts";

interface Protection {
  own: OwnWork;
  /** The commits after this are the task's, which its agents may rewrite. */
  floor?: string;
  /** It is not meant to change files, so a change is more likely the person's. */
  readOnly?: boolean;
}

/** Does `work`, and then undoes whatever it did to the person's own. */
export async function protecting<T>(
  run: PlanRun,
  task: Task,
  { own, floor, readOnly }: Protection,
  work: () => Promise<T>,
) {
  const { project, person, session } = run;
  const { repositories: [outer, ...inner], versions } = await takeInventory(
    project,
    own,
    run.planning,
  );
  const unkept = new Copies(project).keep(versions);
  if (unkept.length && session.once(`unkept ${unkept}`)) {
    person.tell(
      `Gate cannot keep a copy of all in ${listed(unkept)}, so an agent could destroy it.`,
    );
  }
  const held: Held = {
    ...outer,
    inner,
    versions,
    floor,
    since: Date.now(),
    plan: run.plan.id,
    taskFiles: task.files,
    taskFolder: run.folder,
    taskText: task.sections.map(({ text }) => text).join("\n"),
  };
  store(project, held);
  const [outcome] = await Promise.allSettled([work()]);
  const mended = await mend(project, person, held, !readOnly);
  if (outcome.status === "rejected") throw outcome.reason;
  return { result: outcome.value, ...mended };
}

export function needsRecovery(project: Project): boolean {
  return exists(heldPath(project));
}

/** Makes up for a run that was killed while an agent worked. */
export async function recoverOwnWork(project: Project, person: Person): Promise<void> {
  const held = readRecord<Held>(heldPath(project));
  if (held) await mend(project, person, held, false);
}

/** Copies of the person's work stay for as long as it may have to be put back. */
export function dropCopies(project: Project): void {
  if (!needsRecovery(project)) new Copies(project).drop();
}

async function mend(project: Project, person: Person, held: Held, watched: boolean) {
  const { root } = project;
  const isListed = listedIn(held.taskFiles, root, held.taskFolder ?? root);
  const mending: Mending = {
    project,
    person,
    held,
    watched,
    isListed,
    copies: new Copies(project),
  };
  // A task may be about removing a submodule.
  const isMeant = (folder: string) =>
    isListed(folder) && !held.paths.includes(folder) && held.repositories?.includes(folder);
  const wiped = wipedFolders(mending).filter((folder) => !isMeant(folder));
  if (wiped.length) store(project, { ...held, returning: wiped });
  refill(mending, ({ whole }) => wiped.includes(whole!));

  const mended = new Map<string, MendedRepository>();
  const failures: string[] = [];
  for (const repository of [held, ...held.inner ?? []]) {
    const { folder = "" } = repository;
    if (folder && !exists(join(root, folder, ".git"))) continue;
    await mendRepository(mending, repository)
      .then((result) => mended.set(folder, result), (error) => failures.push(messageOf(error)));
  }
  const all = [...mended.values()];
  const committed = new Set(all.flatMap((repository) => repository.committed));
  const movedOn = !!mended.get("")?.movedOn;
  const restored = await mendFiles(
    mending,
    ({ path, top }) => committed.has(path) || !top && movedOn,
  );
  const returned = [...new Set([...restored, ...wiped])];
  if (returned.length) {
    person.tell(`Your uncommitted work was discarded, so gate put it back: ${listed(returned)}`);
  }
  await tryGit(root, ["update-index", "-q", "--refresh"]);

  if (failures.length && !held.refused) store(project, { ...held, refused: true });
  else remove(heldPath(project));
  if (failures.length) {
    const next = held.refused ? "The next run goes on from here" : "The next run tries once more";
    throw new Stopped(
      `Your files are back, but the agent's commits may hold some: ${
        failures.join("; ")
      }\n${next}.`,
    );
  }
  return { leaks: all.flatMap(({ leaks }) => leaks), undone: mended.get("")?.undone };
}

/** Masking would change the names of files. */
function store(project: Project, held: Held): void {
  const exact = Object.keys(held).filter((field) => field !== "taskText");
  if (writeRecord(heldPath(project), held, { exact })) return;
  throw new UserError(`Cannot store the run's progress: ${statePath()} is full or not writable`);
}

function heldPath({ root }: Project): string {
  return projectStatePath(root, "sdd", "held.json");
}
