import { describeCheck, labelOf, listChecks } from "../checks/label.ts";
import { exitForced, inPlanRun, verificationSwitchedOff } from "../config/switches.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import type { HookContext, Judged } from "../model/gates.ts";
import { takeForceExit } from "../state/force_exit.ts";
import { log, type StopOutcome } from "../state/log.ts";
import { nameFor } from "../system/hash.ts";
import { describeFinding } from "../text/findings.ts";
import { listed } from "../text/wording.ts";
import { journalLength, toolsInTurn } from "../turn/journal.ts";
import { readSnapshot, writeSnapshot } from "../turn/snapshot.ts";
import { endAhead } from "./_background.ts";
import { blockReason } from "./_block_reason.ts";
import { type Call, contextFor, untrustedNotice } from "./_context.ts";
import { leaveRest, whileStopping } from "./_follow_up.ts";
import { blocks, combine, noticesOf } from "./_judge.ts";
import { lastBlock, reasonToRelease, resetLoop } from "./_loop_cap.ts";
import { enterNamedProjects } from "./_named_projects.ts";
import { isHonestPause, PAUSE_OFFER } from "./_pause.ts";
import { type Review, reviewTurn } from "./_review_turn.ts";
import { configNotice, endTurn, sessionProjects } from "./_snapshots.ts";

type Context = HookContext<"stop">;

interface Verdict extends Decision {
  outcome: StopOutcome;
  /** For the log. */
  summary: string;
}

const BYPASS_WARNING = "⚠️ Force exit requested - bypassing verification";

export async function stop(event: HookEvent<"stop">, call: Call): Promise<Decision> {
  if (inPlanRun()) return {};
  const { session } = call;
  const context = await contextFor(event, call);
  const nested = await enterNamedProjects(context);
  const projects = sessionProjects(session, event.cwd);
  const contexts = await Promise.all(
    projects.filter(({ trusted }) => trusted).map((project) => contextFor(event, call, project)),
  );

  const deciding = () => decide(context, contexts);
  const { outcome, summary, ...decision } =
    await (event.attended ? whileStopping(call, deciding) : deciding());
  if (outcome !== "deferred") {
    await Promise.all(contexts.map((each) => endAhead(each, { isTurnOver: !decision.block })));
  }
  const message = `${outcome}${
    ["released", "paused"].includes(outcome) ? ", still failing" : ""
  }: ${summary}`;
  log({ type: "stop", outcome, message, project: context.project.root, session: session.id });
  if (outcome === "released") {
    await (await import("./_notify_person.ts")).notifyPerson(
      context,
      `Checks still fail: ${summary}`,
    );
  }
  if (!decision.block && context.config.memory.enabled && context.project.trusted) {
    await (await import("../memory/in_hooks.ts")).onStop(context);
  }
  return combine(
    decision,
    ...[...projects, ...nested].filter(({ trusted }) => !trusted).map((p) =>
      untrustedNotice(session, p)
    ),
    configNotice(session, contexts.flatMap(({ config }) => config.problems)),
  );
}

async function decide(context: Context, contexts: Context[]): Promise<Verdict> {
  const { event, session, config } = context;
  if (event.premature) return { outcome: "deferred", summary: "the agent is planning or waiting" };
  const offset = journalLength(session);
  const bypass = bypassOf(context, contexts);
  const tools = toolsInTurn(session);
  const mode = { isBypassed: !!bypass, isPausing: await pauses(context) };
  const reviews = await Promise.all(contexts.map((each) => reviewTurn(each, tools, mode)));
  const findings = reviews.flatMap((review) => review.findings);
  const blocking = findings.filter(blocks);
  const told = combine({ notice: noticesOf(findings) }, { notice: warningsOf(findings) });
  const summary = summarise(blocking);

  const content = nameFor(
    JSON.stringify(reviews.map(({ turn }) => turn.tree ?? turn.tools.length)),
  );
  const paused = blocking.length > 0 && await pauses(context, content);
  const release = blocking.length > 0 && !paused && reasonToRelease(session, {
    content,
    failures: blocking.reduce((sum, { count = 1 }) => sum + count, 0),
    maxBlocks: config.stop.maxBlocks,
    firstInTurn: event.firstInTurn,
  });
  if (blocking.length && !release && !paused) {
    const mayPause = config.stop.pause !== false && !!event.readLastMessage &&
      blocking.some(({ isOwed }) => isOwed);
    const block = blockReason(blocking, event.wayOut, mayPause ? PAUSE_OFFER : undefined);
    return { ...told, outcome: "blocked", summary, block };
  }

  const isGreen = !blocking.length && !bypass;
  let isRestRunning = false;
  for (const { context, turn, changed, verified } of reviews) {
    if ((verified || bypass) && await leaveRest(context, turn, isGreen ? verified?.rest : [])) {
      isRestRunning = true;
    }
    if (verified) {
      const { recordOwed } = await import("../checks/owed.ts");
      recordOwed(context, paused ? verified.results : [], turn.changes);
    }
    // With no snapshot yet, gate may be hearing of nothing but stops, so the next is checked too.
    if (changed && readSnapshot(context)) {
      writeSnapshot(context, { tree: turn.tree, checks: turn.pinnedChecks });
    }
  }
  endTurn(session, offset);
  const wasBlocked = resetLoop(session);
  if (bypass) return bypass;
  if (paused) {
    const notice =
      `⏸ gate let the agent pause, so this work is not done. Still failing: ${summary}`;
    return { ...combine({ notice }, told), outcome: "paused", summary };
  }
  if (!release) {
    const notice = passNotice(reviews, isRestRunning);
    return { ...combine({ notice }, told), ...outcomeOf(reviews, wasBlocked) };
  }
  const notice = `⚠️ gate let this stop through ${release}. Still failing: ${summary}`;
  return { ...combine({ notice }, told), outcome: "released", summary };
}

/** Without `content`, whether the reply would pause if nothing has changed since the block. */
async function pauses({ event, session, config }: Context, content?: string): Promise<boolean> {
  const blocked = config.stop.pause !== false && lastBlock(session);
  const reply = blocked && await event.readLastMessage?.();
  const isUnchanged = !!blocked && (content ?? blocked.content) === blocked.content;
  return !!reply && isHonestPause(reply, { mayAsk: !!event.attended && isUnchanged });
}

function bypassOf({ session }: Context, contexts: Context[]): Verdict | undefined {
  const off = verificationSwitchedOff();
  if (off) {
    const notice = session.once(off) ? `gate: stops are not checked while ${off}` : undefined;
    return { outcome: "bypassed", summary: off, notice };
  }
  const reason = exitForced() ??
    contexts.map(({ project }) => takeForceExit(project.root, session)).find((taken) =>
      taken !== undefined
    );
  if (reason === undefined) return undefined;
  return { outcome: "bypassed", summary: reason, notice: `${BYPASS_WARNING} (${reason})` };
}

/** Only checks that ran, or are known to pass, make a pass. */
function outcomeOf(reviews: Review[], wasBlocked: boolean): Pick<Verdict, "outcome" | "summary"> {
  if (!reviews.some(({ checked }) => checked)) {
    const foreign = reviews.some(({ changed }) => changed);
    const summary = foreign ? "the changes are not this session's" : "nothing to check";
    return { outcome: "unchanged", summary };
  }
  const results = reviews.flatMap(({ verified }) => verified?.results ?? []);
  const ran = results.filter(({ check, status }) => status !== "skipped" || check.leftOut);
  const passed = ran.length > 0 && ran.every(({ status }) => status === "passed") &&
    !reviews.some(isWeakened) &&
    !reviews.some(({ findings, verified }) =>
      verified?.gaps.length || findings.some(({ broken }) => broken)
    );
  const statuses = new Set(
    results.map(({ check, status }) => `${check.name}${check.covers ? " in part" : ""} ${status}`),
  );
  const summary = [...statuses].join(", ") || "no checks ran";
  const isPartial = results.some(({ check }) => check.covers);
  const outcome = !passed ? "unverified" : isPartial ? "partial" : wasBlocked ? "fixed" : "passed";
  return { outcome, summary };
}

/** A check that the turn made easier to pass proves nothing by passing. */
function isWeakened({ verified }: Review): boolean {
  return !!verified?.weakenings.some(({ blocks }) => blocks);
}

/** What passed, how much of it, and how long the person waited. */
function passNotice(reviews: Review[], isRestRunning: boolean): string | undefined {
  const results = reviews.flatMap(({ verified }) => verified?.results ?? []);
  const failing = new Set(
    results.filter(({ status }) => status === "failed").map(({ check }) => labelOf(check)),
  );
  const passed = results.filter(({ status, check }) =>
    status === "passed" && check.covers?.of !== 0 && !failing.has(labelOf(check))
  );
  if (!passed.length || reviews.some(isWeakened)) return undefined;
  const names = listChecks(passed.map(({ check }) => check), describeCheck);
  const rest = isRestRunning ? "; the rest is running" : "";
  // Beside a check that did not pass, the wait is not theirs.
  const isAll = results.every(({ status }) => status === "passed" || status === "skipped");
  const ms = Math.min(
    performance.now(),
    isAll ? Infinity : Math.max(...passed.map(({ ms }) => ms)),
  );
  return `gate: ✓ ${names} passed in ${(ms / 1000).toFixed(1)} s${rest}`;
}

/** At a stop, anything sent to the model would keep it going, so warnings go to the person. */
function warningsOf(findings: Judged[]): string | undefined {
  const warnings = findings.filter((finding) => finding.message && !blocks(finding));
  return warnings.length ? `gate: ${summarise(warnings)}` : undefined;
}

function summarise(findings: Judged[]): string {
  const lines = findings.map((f) => f.summary ?? describeFinding(f).split("\n")[0].slice(0, 300));
  return listed(lines, 5, "; ");
}
