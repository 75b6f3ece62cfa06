import { basename, join, relative } from "@std/path";
import { formatText } from "../../format/format_files.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { exactText, exists, linkStatOf, orUndefined, readBytes } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import { changesBetween } from "../../turn/tree.ts";
import { commitMetadata, type Edits } from "../git/commit_metadata.ts";
import { inHistory } from "../git/history.ts";
import { asRecorded } from "../open_plans.ts";
import { Copies, versionOnDisk } from "../own_work/copies.ts";
import type { Task } from "../planning/parse_plan.ts";
import { currentPhases, type Phase, reread, sharesNumber } from "../planning/phases.ts";
import { milestoneNumbers, readRoadmap, standingOf } from "../planning/roadmap.ts";
import { listedIn } from "../planning/task_files.ts";
import { type Completion, update, UPDATED_FILES } from "../planning/updates.ts";
import { forgetProgress, saveProgress } from "../progress.ts";
import { type PlanResult, summaryOf } from "../reports/summary.ts";
import { bullets } from "../reports/wording.ts";
import { type PlanRun, Stopped } from "../run.ts";

/** Writes the summary, updates the planning files and commits them. Each step can be repeated. */
export async function finishPlan(run: PlanRun, tasks: Task[]): Promise<void> {
  const { project: { root }, plan, progress, person } = run;
  if (!progress.finishedAt && !progress.falseSummary) await keepEarlierSummary(run);
  progress.finishedAt ??= new Date().toISOString();
  saveProgress(run);
  const result = await resultOf(run, tasks);
  const completion = completionOf(run, result);
  const summary = summaryOf(run, result, completion);
  writeAtomic(plan.summaryPath, summary);
  writeAtomic(plan.summaryPath, await formatText(run, relative(root, plan.summaryPath), summary));
  if (result.problems.length) {
    throw new Stopped(`Plan ${plan.id} failed its self-check:\n${bullets(result.problems)}`);
  }
  person.tell(`\nPlan ${plan.id} is complete: ${relative(run.folder, plan.summaryPath)}`);

  const edits: Edits = new Map();
  for (const name of sharesNumber(run.planning, run.phase) ? [] : UPDATED_FILES) {
    const file = join(run.planning, name);
    const text = orUndefined(() => exactText(readBytes(file, MAX_FILE_BYTES)!));
    if (!text) {
      const why = exists(file) ? "is empty, over 4 MB or not UTF-8" : "does not exist";
      person.tell(`  ${name} ${why}, so it was not updated.`);
      continue;
    }
    const path = relative(root, file);
    // A file that the formatter would change anyway keeps its own style.
    const edit = async (old: string) => {
      const edited = update(name, old, completion).text;
      return await formatText(run, path, old) === old ? formatText(run, path, edited) : edited;
    };
    const updated = await edit(text);
    if (updated !== text) writeAtomic(file, updated);
    const { missing } = update(name, text, completion);
    if (missing.length) {
      person.tell(`  Not found in ${name}, so not updated: ${missing.join("; ")}`);
    }
    edits.set(path, edit);
  }
  if (run.settings.commitDocs) await commitMetadata(run, edits);
  forgetProgress(root, plan);
}

/** A summary that finished nothing may still hold notes that are in no commit. */
async function keepEarlierSummary({ project, plan, person }: PlanRun): Promise<void> {
  const path = relative(project.root, plan.summaryPath);
  const isUncommitted = exists(plan.summaryPath) &&
    await tryGit(project.root, ["status", "--porcelain", "--ignored", "--", `:(literal)${path}`]);
  const version = isUncommitted && versionOnDisk(project.root, path);
  const copy = version && new Copies(project).setAside(version, plan.summaryPath);
  if (copy) person.tell(`\nThe plan's earlier summary is now ${copy}`);
}

async function resultOf(run: PlanRun, tasks: Task[]): Promise<PlanResult> {
  const { project: { root }, folder, progress } = run;
  const status = new Map<string, string>();
  const [problems, outside]: string[][] = [[], []];
  for (const task of tasks.filter(({ kind }) => kind === "auto")) {
    const { base, commits, files } = progress.tasks[task.key];
    const [from, to] = [base, commits.at(-1)!].map((head) => ({ head, files: [] }));
    const own = new Set(files);
    // A rebase leaves the old commits in place for a while, but not for ever.
    for (const change of await changesBetween(root, from, to).catch(() => [])) {
      const stillNew = status.get(change.path) === "added" && change.status === "modified";
      if (own.has(change.path) && !stillNew) status.set(change.path, change.status);
    }
    const isListed = listedIn(task.files, root, folder);
    outside.push(...files.filter((path) => !isListed(path)));
    if (!await inHistory(root, commits)) {
      problems.push(`The commits of task ${task.number} are not in this branch`);
    }
  }
  const near = (path: string) => relative(folder, join(root, path));
  const created = [...status.keys()].filter((path) => status.get(path) === "added").map(near);
  const modified = [...status.keys()].filter((path) => status.get(path) !== "added").map(near);
  const gone = created.filter((path) => !linkStatOf(join(folder, path)));
  problems.push(...gone.map((path) => `${path} was created, but is not on disk`));
  return { tasks, created, modified, outside: [...new Set(outside)].map(near), problems };
}

function completionOf(run: PlanRun, { tasks, created, modified }: PlanResult): Completion {
  const { project, planning, phase, plan, progress } = run;
  const count = ({ plans }: Pick<Phase, "plans">) => {
    const live = plans.filter(({ superseded }) => !superseded);
    const finished = live.filter((file) => file.path === plan.path || file.finished);
    return { finished: finished.length, total: live.length };
  };
  const present = currentPhases(planning).map((other) => asRecorded(project.root, other));
  const listed = milestoneNumbers(planning);
  const numbers = listed.includes(phase.number) ? listed : present.map(({ number }) => number);
  const inMilestone = present.filter(({ number }) => numbers.includes(number));
  const roadmap = readRoadmap(planning);
  const isComplete = (number: string) => {
    const { finished, total } = count(
      inMilestone.find((p) => p.number === number) ?? { plans: [] },
    );
    return total > 0 && finished === total ||
      number !== phase.number && standingOf(roadmap, number) === "complete";
  };
  return {
    phase: phase.number,
    phaseName: phase.name,
    plan: plan.id,
    label: `Phase ${phase.padded} P${plan.id.replace(`${phase.padded}-`, "")}`,
    planFile: basename(plan.path),
    inPhase: count(asRecorded(project.root, reread(phase))),
    inProject: count({ plans: inMilestone.flatMap(({ plans }) => plans) }),
    phases: { finished: numbers.filter(isComplete).length, total: numbers.length },
    requirements: plan.requirements,
    at: progress.finishedAt!,
    duration: `${Math.max(1, Math.round(progress.ms / 60_000))}min`,
    tasks: tasks.length,
    files: created.length + modified.length,
  };
}
