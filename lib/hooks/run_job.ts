// The two jobs that check a project with nobody waiting.
import { delay } from "@std/async/delay";
import { reportFailures } from "../../gates/verify/report.ts";
import { labelOf } from "../checks/label.ts";
import { UNWANTED } from "../checks/run/run_checks.ts";
import { settle } from "../checks/settle.ts";
import { clearUnverified, readUnverified, writeUnverified } from "../checks/unverified.ts";
import { runAhead } from "../checks/verify.ts";
import { inPlanRun, verificationSwitchedOff } from "../config/switches.ts";
import type { HookContext } from "../model/gates.ts";
import type { Tree } from "../model/turn.ts";
import { findProject } from "../project/find_project.ts";
import { isJobRunning, type JobKind, serveJob } from "../state/jobs.ts";
import { log } from "../state/log.ts";
import { claim, projectStatePath, writeRecord } from "../state/records.ts";
import { openSession } from "../state/session.ts";
import { exists } from "../system/files.ts";
import { rootFolder } from "../system/folder.ts";
import { listed } from "../text/wording.ts";
import { hasOpenCommand, mayBeAgents } from "../turn/authors.ts";
import { toolsInTurn } from "../turn/journal.ts";
import { readTurn } from "../turn/read_turn.ts";
import { changesBetween, readTree } from "../turn/tree.ts";
import { type JobOrder, type News, newsPath } from "./_background.ts";
import { contextFor } from "./_context.ts";
import { type FollowUpOrder, mayDefer } from "./_follow_up.ts";
import { adoptShellEnvironment } from "./_shell_environment.ts";

type Context = HookContext<"stop">;

const LOOK_EVERY_MS = 2000;
/** In a large repository, looking takes no more than this share of the time. */
const LOOKING_SHARE = 0.05;

export async function runJob(job: { root: string; kind: JobKind; token: string }): Promise<void> {
  await serveJob<JobOrder>(job, async (order, control) => {
    const session = openSession(order.sessionId, order.launchFolder);
    const project = findProject(job.root, session.launchFolder);
    if (!project.trusted) return;
    const event = { ...order, kind: "stop", raw: {}, wayOut: "" } as const;
    const context = await contextFor<"stop">(event, { session, signal: control.signal }, project);
    if (job.kind === "ahead") await checkAhead(context, control);
    else await followUp(context, order as FollowUpOrder, control);
  }, UNWANTED).catch((error) =>
    log({ type: "error", message: `${job.kind}: ${error}`, project: job.root })
  );
}

async function checkAhead(context: Context, control: AbortController): Promise<void> {
  const { event, session, project: { root }, config, signal } = context;
  const tools = toolsInTurn(session);
  const isOff = config.gates.verify?.enabled === false || verificationSwitchedOff() || inPlanRun();
  if (isOff || hasOpenCommand(tools) || await isJobRunning(root, "follow-up")) return;
  const turn = await readTurn(context, tools, signal);
  if (!turn.baseline || !turn.tree || !turn.changes.some(mayBeAgents)) return;
  if (event.shellSetup?.length) await adoptShellEnvironment(event.shellSetup, root);

  const messy = projectStatePath(root, "left-behind");
  watchContent(root, turn.tree, control);
  const results = await runAhead({ ...context, turn, hurry: { mayDefer: mayDefer(context) } }, {
    tests: !exists(messy),
  });
  const wasEnded = results.some(({ check, isEnded }) => isEnded && check.kind === "test");
  const left = wasEnded ? await changesFrom(root, turn.tree) : [];
  // The person's editor changes files that are there. A test that was cut off leaves new ones.
  if (left?.some(({ status }) => status === "added") !== false && claim(messy)) {
    const notice = `tests that were ended may have left ${
      listed(left?.map(({ path }) => path) ?? [], 3)
    }, ` +
      "so they no longer start before a stop here.";
    writeRecord(newsPath(context.project), { notice } satisfies News);
  }
}

async function followUp(
  context: Context,
  { turn, checks }: FollowUpOrder,
  control: AbortController,
) {
  const { session, project, signal } = context;
  const note = (text: string) =>
    log({
      type: "gate",
      message: `follow-up: ${text}`,
      project: project.root,
      session: session.id,
    });
  watchContent(project.root, turn.tree!, control);
  const results = await settle(
    checks,
    { ...context, turn, retries: true, inBackground: true },
    rootFolder(project.root),
  );
  const isOutdated = signal.aborted || (await changesFrom(project.root, turn.tree!))?.length !== 0;
  if (isOutdated || results.some(({ status }) => status === "timed out")) {
    return note("it did not come to its end, so the next stop owes it");
  }

  const failed = results.filter(({ status }) => status !== "passed" && status !== "skipped");
  const names = listed([
    ...new Set((failed.length ? failed : results).map(({ check }) => labelOf(check))),
  ]);
  note(`${names} ${failed.length ? "failed" : "passed"}`);
  const isTurns = failed.some(({ blame }) => blame?.fresh);
  const unverified = readUnverified(project);
  if (isTurns && unverified) writeUnverified(project, { ...unverified, attempts: 0 });
  else clearUnverified(project);
  if (!failed.length) return;

  const findings = reportFailures(results, context, { isLate: true });
  const news: News = {
    session: session.id,
    message: isTurns ? findings.find(({ message }) => message)?.message : undefined,
    notice: isTurns
      ? `❌ ${names} failed after the last stop, because of that turn's changes.`
      : findings.flatMap(({ notice }) => notice ?? []).join("\n"),
  };
  if (news.notice) writeRecord(newsPath(project), news);
}

/** Ends the job once the project no longer holds `tree`. */
async function watchContent(root: string, tree: Tree, control: AbortController): Promise<void> {
  for (let took = 0; !control.signal.aborted;) {
    await delay(Math.max(LOOK_EVERY_MS, took / LOOKING_SHARE));
    const startedAt = Date.now();
    if ((await changesFrom(root, tree))?.length !== 0) control.abort(UNWANTED);
    took = Date.now() - startedAt;
  }
}

/** Undefined when git fails. */
function changesFrom(root: string, tree: Tree) {
  return readTree(root, AbortSignal.timeout(30_000)).then((now) => changesBetween(root, tree, now))
    .catch(() => undefined);
}
