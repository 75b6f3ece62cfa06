import { findChecks } from "../../checks/find/find_checks.ts";
import { keyOf } from "../../checks/label.ts";
import { remove } from "../../system/files.ts";
import { clip, listed } from "../../text/wording.ts";
import { readTree } from "../../turn/tree.ts";
import type { AgentResult } from "../agent.ts";
import { commitsSince, headOf, inHistory, isAncestor, pathsOf, short } from "../git/history.ts";
import type { Task } from "../planning/parse_plan.ts";
import {
  readPhaseProgress,
  type Round,
  saveProgress,
  type TaskProgress,
  updatePhaseProgress,
} from "../progress.ts";
import { executorPrompt, fixerPrompt } from "../prompts.ts";
import { blockedReport, taskReport } from "../reports/reports.ts";
import { bullets, paragraphs, verdictWord } from "../reports/wording.ts";
import { type PlanRun, Stopped } from "../run.ts";
import { ask } from "./ask.ts";
import { checkCommit, taskSession } from "./check_commit.ts";
import { MAX_REVIEW_TRIES, review } from "./review.ts";
import { describeRefusals } from "./start_agent.ts";
import { belongsTo, ownWorkBeside, settleAfterKill, work } from "./work.ts";

const MAX_FIXES = 3;
const SKIP = "Go on without this task; the plan stays incomplete";
const DOUBT = "The task may not be the cause. If it is not, change nothing and make no commit.";

/** Takes a task from wherever it stands until it has passed both reviews, or is skipped. */
export async function runTask(run: PlanRun, task: Task): Promise<void> {
  const state = await resume(run, task);
  const heading = `Task ${task.number}/${
    Math.max(task.number, run.plan.tasks.length)
  }: ${task.name}`;
  const open = () => state.status === "executing" || state.status === "reviewing";
  run.person.tell(open() ? `\n${heading}` : `\n${heading} (${state.status} earlier)`);
  while (open()) {
    run.signal.throwIfAborted();
    await (state.status === "executing" ? execute : advance)(run, task, state);
    saveProgress(run);
    if (state.status === "done") run.person.tell(taskReport(heading, state));
  }
}

async function resume(run: PlanRun, task: Task): Promise<TaskProgress> {
  const { project, config, progress } = run;
  const state = progress.tasks[task.key];
  const head = await headOf(project.root);
  if (state?.status === "skipped") return state;
  if (state?.status === "done" && await inHistory(project.root, state.commits)) return state;
  if (state && state.status !== "done") {
    // One that was skipped goes on from here, after the commits of other tasks.
    state.from ||= head;
    if (await isAncestor(project.root, state.from) && await isAncestor(project.root, state.base)) {
      if (state.working) await settleAfterKill(run, task, state);
      return state;
    }
    // After a rebase, its change is still there and still has to be reviewed.
    if (state.commits.length && await inHistory(project.root, state.commits)) {
      return Object.assign(state, { earlier: state.commits, from: head, working: false });
    }
  }
  if (state) {
    run.person.tell(`\nThis branch lacks the work on task ${task.number}, so it starts over.`);
  }
  return progress.tasks[task.key] = {
    status: "executing",
    base: head,
    from: head,
    earlier: [],
    commits: [],
    files: [],
    checks: (await findChecks(project, config)).checks,
    rounds: [],
    fixes: 0,
    maxFixes: MAX_FIXES,
    leftovers: {},
    issues: [],
  };
}

/** Lets the next run take up a skipped task again, with its commits if it has any. */
export function reopen(state: TaskProgress): void {
  state.status = state.commits.length ? "reviewing" : "executing";
  state.earlier = state.commits;
  state.from = "";
  allowMoreFixes(state);
}

async function execute(run: PlanRun, task: Task, state: TaskProgress): Promise<void> {
  if (run.answer && run.progress.question === `commit ${task.key}`) {
    return askAfterNoCommit(run, task, state, "The last run ended without a commit.");
  }
  state.startedAt = Date.now();
  state.base = state.from = await headOf(run.project.root);
  const promptFor = (ownPaths: string[]) => executorPrompt(run, task, ownPaths);
  const result = await work(run, task, state, { label: "Executor", promptFor });
  if (!result.committed) askAfterNoCommit(run, task, state, whyNoCommit(run, result, state));
}

/** Takes the next step for the commit at HEAD. A new commit starts again with the checks. */
async function advance(run: PlanRun, task: Task, state: TaskProgress): Promise<void> {
  const { project: { root }, person } = run;
  const head = await headOf(root);
  if (state.rounds.at(-1)?.commit !== head) {
    state.commits = [...state.earlier, ...await commitsSince(root, state.from)];
    state.files = await pathsOf(root, state.commits);
    if (!state.commits.length) {
      return void Object.assign(state, { status: "executing", rounds: [] });
    }
    state.rounds.push({ commit: head });
  }
  const round = state.rounds.at(-1)!;
  const failed = [round.checks, round.spec, round.code].find((verdict) =>
    verdict?.passed === false
  );
  if (failed) return await fixOrAsk(run, task, state, failed.blockers);
  if (round.code) {
    const { red, excused } = round.checks!;
    updatePhaseProgress(run, { red, excused: { ...readPhaseProgress(run).excused, ...excused } });
    remove(taskSession(run, state).path());
    return void (state.status = "done");
  }
  if (!round.checks) return await check(run, task, state, round);

  await ownWorkBeside(run, task, state);
  const stage = round.spec ? "code" : "spec";
  const waiting = run.answer && run.progress.question === `verdict ${head}`;
  const verdict = waiting ? "the last run got none" : await review(run, task, state, stage);
  if (typeof verdict !== "string") {
    round[stage] = verdict;
    return person.tell(`    ${verdictWord(verdict)}${indented(verdict.blockers)}`);
  }
  const report = `TASK BLOCKED: the ${stage} review of ${short(head)} gave no verdict in ` +
    `${MAX_REVIEW_TRIES} tries: ${verdict}`;
  const choices = { retry: "Review it again", skip: SKIP };
  if (ask(run, { id: `verdict ${head}`, report, choices }) === "skip") state.status = "skipped";
}

/** Checks and reviewers read the working tree, so it has to hold what the commit does. */
async function check(run: PlanRun, task: Task, state: TaskProgress, round: Round): Promise<void> {
  const own = await ownWorkBeside(run, task, state);
  const { files } = await readTree(run.project.root, run.signal);
  const left = files.filter(({ path, id }) => state.leftovers[path] === id);
  state.leftovers = Object.fromEntries(left.map(({ path, id }) => [path, id]));
  const open = Object.keys(state.leftovers).filter(belongsTo(run, task, state));
  const blockers = [`These changes are not committed. Commit or undo them: ${listed(open)}`];
  round.checks = open.length
    ? { passed: false, blockers, advisories: [], evidence: [] }
    : await checkCommit(run, task, state, own);
  const { passed, blockers: failures, advisories } = round.checks;
  if (!passed) run.person.tell(`    FAIL${indented(failures)}`);
  else if (advisories.length) run.person.tell(`    PASS${indented(advisories)}`);
}

async function fixOrAsk(run: PlanRun, task: Task, state: TaskProgress, blockers: string[]) {
  const round = state.rounds.at(-1)!;
  const { doubtful, acceptable = doubtful } = round.checks ?? {};
  // A failure that may not be the task's gets one try, and is then the person's to judge.
  const triesLeft = state.maxFixes - state.fixes - (doubtful ? MAX_FIXES - 1 : 0);
  if (triesLeft > 0) {
    const failures = doubtful ? [...blockers, DOUBT] : blockers;
    const promptFor = (own: string[]) => fixerPrompt(run, task, { ...state, failures }, own);
    const result = await work(run, task, state, { label: `Fix ${state.fixes + 1}`, promptFor });
    if (result.committed) return;
    if (!doubtful && (result.error || result.refused.length)) {
      return askAfterNoCommit(run, task, state, whyNoCommit(run, result, state));
    }
    run.person.tell("    It made no commit.");
    state.fixes++;
    // It may have undone what was uncommitted, or installed what was missing.
    if (!round.spec) state.rounds.push({ commit: round.commit });
    return;
  }

  const answer = ask(run, {
    id: `blocked ${round.commit}`,
    report: blockedReport(run, task, state, blockers),
    choices: {
      ...acceptable && { continue: "Accept these failures for the rest of this phase" },
      "fix manually": "Commit a fix yourself; the next run checks and reviews it",
      retry: `Check and review it anew, with up to ${MAX_FIXES} more fixes`,
      skip: SKIP,
    },
  });
  if (answer === "fix manually") throw new Stopped("Commit your fix, then run this command again.");
  if (answer === "skip") return void (state.status = "skipped");
  if (answer === "continue") accept(run, state, acceptable!);
  else state.checks = (await findChecks(run.project, run.config)).checks;
  allowMoreFixes(state);
  state.rounds.push({ commit: round.commit });
}

/** A failing check would raise the same question in each plan. All else is about this one. */
function accept(run: PlanRun, { checks }: TaskProgress, keys: string[]): void {
  run.progress.accepted.push(...keys);
  const failing = checks.map(keyOf).filter((key) => keys.includes(key));
  updatePhaseProgress(run, { accepted: [...readPhaseProgress(run).accepted ?? [], ...failing] });
}

function allowMoreFixes(state: TaskProgress): void {
  state.maxFixes = state.fixes + MAX_FIXES;
}

function whyNoCommit({ agent }: PlanRun, result: AgentResult, { leftovers }: TaskProgress): string {
  const left = Object.keys(leftovers);
  return paragraphs(
    result.error ? `It failed: ${result.error}` : `It said: ${clip(result.text, 1000)}`,
    describeRefusals(result).join("\n") || !result.error && agent.permissionHint,
    left.length && `It left uncommitted: ${listed(left)}`,
  );
}

function askAfterNoCommit(run: PlanRun, task: Task, state: TaskProgress, why: string): void {
  const report =
    `TASK FAILED: the agent made no commit for task ${task.number} of plan ${run.plan.id}.`;
  const choices = { retry: "Start a fresh agent, as the next run would", skip: SKIP };
  const answer = ask(run, { id: `commit ${task.key}`, report: paragraphs(report, why), choices });
  if (answer === "skip") state.status = "skipped";
}

function indented(blockers: string[]): string {
  const firstLines = blockers.map((blocker) => clip(blocker.split("\n")[0], 200));
  return blockers.length ? `\n${bullets(firstLines)}`.replaceAll("\n", "\n    ") : "";
}
