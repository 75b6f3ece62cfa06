// The steps in which an agent changes the repository: executing a task, and fixing it.
import { relative } from "@std/path";
import { listed } from "../../text/wording.ts";
import { readTree } from "../../turn/tree.ts";
import { type AgentResult, doubtsIn } from "../agent.ts";
import { agentCommitsSince, branchOf, headOf, isAncestor, short } from "../git/history.ts";
import { distrustAgent, watchPlans } from "../open_plans.ts";
import { NEVER, type OwnWork, readOwnWork } from "../own_work/inventory.ts";
import { protecting } from "../own_work/protect.ts";
import type { Task } from "../planning/parse_plan.ts";
import { listedIn } from "../planning/task_files.ts";
import { saveProgress, type TaskProgress } from "../progress.ts";
import { type PlanRun, Stopped } from "../run.ts";
import { describeRefusals, startAgent } from "./start_agent.ts";

/** Tells whether a path is one that the task lists, or has already changed. */
export function belongsTo(run: PlanRun, task: Task, state: TaskProgress) {
  const isListed = listedIn(task.files, run.project.root, run.folder);
  const changed = new Set(state.files);
  const planning = `${relative(run.project.root, run.planning)}/`;
  const mayBeCommitted = (path: string) => run.settings.commitDocs || !path.startsWith(planning);
  return (path: string) => mayBeCommitted(path) && (isListed(path) || changed.has(path));
}

/** The person's uncommitted work. It could not be told from the task's if they shared a file. */
export async function ownWorkBeside(run: PlanRun, task: Task, state: TaskProgress) {
  const own = await readOwnWork(run.project.root, state);
  const shared = own.paths.filter(belongsTo(run, task, state));
  if (!shared.length) return own;
  throw new Stopped(
    `Task ${task.number} of plan ${run.plan.id} needs files that hold uncommitted work: ` +
      `${listed(shared)}. Commit or stash them, then run this command again.`,
  );
}

/** Runs an executor or a fixer. Git says whether it committed, whatever the agent reports. */
export async function work(
  run: PlanRun,
  task: Task,
  state: TaskProgress,
  { label, promptFor }: { label: string; promptFor: (ownPaths: string[]) => string },
): Promise<AgentResult & { committed: boolean }> {
  const { project: { root }, person } = run;
  const own = await ownWorkBeside(run, task, state);
  const branch = await branchOf(root);
  state.working = true;
  saveProgress(run);
  const prompt = promptFor(own.paths);
  watchPlans(run);
  const execute = () => startAgent(run, task, { role: "executor", label, prompt });
  const { result, leaks, undone } = await protecting(
    run,
    task,
    { own, floor: state.from },
    execute,
  );
  distrustAgent(run);
  const committed = await headOf(root) !== own.head;
  const doubts = doubtsIn(result.error ? "" : result.text);
  if (doubts && (committed || state.status === "reviewing")) {
    (state.doubts ??= []).push(`${label}: ${doubts}`);
  }
  const isOwn = new Set([...own.paths, ...leaks]);
  await settle(run, state, committed, (path) => !isOwn.has(path));
  run.signal.throwIfAborted();
  await mustHaveKeptHistory(root, own, state.from, branch);

  const issues = describeRefusals(result);
  if (result.error) issues.push(`${label} reported an error, but had committed: ${result.error}`);
  if (committed) {
    issues.forEach((issue) => person.tell(`  ${issue}`));
    state.issues.push(...issues);
  }
  return { ...result, committed, error: undone ?? result.error };
}

/** Finds out what an agent did whose end was not seen. */
export async function settleAfterKill(run: PlanRun, task: Task, state: TaskProgress) {
  const since = state.status === "executing" ? state.from : state.rounds.at(-1)!.commit;
  const commits = await agentCommitsSince(run.project.root, since, run.plan.id);
  // The task's files were free of the person's work when the agent started. Others may not be.
  await settle(run, state, commits.length > 0, belongsTo(run, task, state));
}

async function settle(
  run: PlanRun,
  state: TaskProgress,
  committed: boolean,
  isAgents: (path: string) => boolean,
): Promise<void> {
  const { files } = await readTree(run.project.root, NEVER);
  const left = files.filter(({ path, id }) => isAgents(path) || state.leftovers[path] === id);
  state.leftovers = Object.fromEntries(left.map(({ path, id }) => [path, id]));
  if (committed && state.status === "reviewing") state.fixes++;
  if (committed) state.status = "reviewing";
  state.working = false;
  saveProgress(run);
}

/** An agent's own moves have been undone, so this one was made beside it. */
async function mustHaveKeptHistory(root: string, own: OwnWork, from: string, branch?: string) {
  if (await branchOf(root) === branch && await isAncestor(root, from)) return;
  throw new Stopped(
    `The branch was switched or rewritten while the agent ran. ${branch ?? "HEAD"} was at ` +
      `${short(own.head)} before. Go back there, then run this command again.`,
  );
}
