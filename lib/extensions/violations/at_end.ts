// Violations at the end of a subagent's work, of a turn and of a session.
import { relative } from "@std/path";
import type { Finding, HookContext, StopContext } from "../../model/gates.ts";
import { isInside } from "../../system/files.ts";
import { counted } from "../../text/wording.ts";
import { mayBeAgents } from "../../turn/authors.ts";
import { textsBefore } from "../../turn/earlier_content.ts";
import { findRenames } from "../../turn/renames.ts";
import { loggedNotice, reportFaults } from "../faults.ts";
import {
  describeGateFinding,
  gatedPaths,
  listFindings,
  summariseViolations,
} from "../gates/findings.ts";
import { hasGates } from "../locations.ts";
import type { ChangedFile, EarlierText } from "./_starting_points.ts";
import { examine } from "./examine.ts";
import { recheck } from "./recheck.ts";
import { standingFor, updateViolations, type Violation, violationsOf } from "./store.ts";

const MAX_WARNINGS = 20;

/** Runs the gates on changes that they have not seen, and holds the stop while violations stand. */
export async function atStop(context: StopContext): Promise<Finding[]> {
  const { project: { root }, turn } = context;
  const started = Date.now();
  const changes = hasGates(root) ? await changedFiles(context) : [];
  const found = await examine(context, changes, { onlyUnseen: true });
  const { stale = [], current = [] } = Object.groupBy(
    standingFor(context).filter((record) => record.root === root),
    ({ at }) => at < started ? "stale" : "current",
  );
  const { standing, notices } = await recheck(context, stale);
  const { thisTurn = [], earlier = [] } = Object.groupBy(
    [...current, ...standing],
    ({ at, sessionId }) =>
      sessionId === context.session.id && at >= (turn.tools[0]?.at ?? started)
        ? "thisTurn"
        : "earlier",
  );
  const findings = [...reportFaults(context, found.faults), ...notices];
  if (thisTurn.length) findings.push(demand(violationsOf(thisTurn, root)));
  // What an earlier stop let through is raised once more, and never in a turn that only asks.
  if (earlier.length && turn.changes.some(mayBeAgents)) {
    const violations = violationsOf(earlier, root);
    const once = `violations ${violations.map(({ since }) => since)}`;
    const afterwards = `still not fixed: ${summariseViolations(violations)}`;
    findings.push({ ...demand(violations), once, afterwards });
  }
  const warnings = found.warnings.slice(0, MAX_WARNINGS).map(describeGateFinding);
  return [...findings, ...warnings.map((message) => ({ message, warning: true }))];
}

/** Holds a subagent for its own violations, and hands them to the main agent. */
export async function atSubagentStop(context: HookContext<"subagent-stop">): Promise<Finding[]> {
  const { subagentId } = context.event;
  const isOwn = ({ subagent }: Violation) => subagent !== undefined && subagent === subagentId;
  const records = standingFor(context).filter(({ violations }) => violations.some(isOwn));
  const { standing, notices } = await recheck(context, records);
  for (const record of standing) {
    updateViolations(
      record,
      record.violations.map((v) => isOwn(v) ? { ...v, inherited: true } : v),
    );
  }
  const own = violationsOf(standing, context.project.root).filter(isOwn);
  return own.length ? [demand(own), ...notices] : notices;
}

/** Tells the person what the session leaves behind. */
export async function atSessionEnd(context: HookContext<"session-end">): Promise<Finding[]> {
  const { standing, notices } = await recheck(context, standingFor(context));
  if (!standing.length) return notices;
  const left = summariseViolations(violationsOf(standing, context.project.root));
  return [loggedNotice(context, "gate", `the session ends with ${left}`), ...notices];
}

function demand(violations: Violation[]): Finding {
  const count = violations.length;
  const heading = `Fix ${counted(count, "violation")} before you finish:`;
  const summary = summariseViolations(violations);
  return { message: `${heading}\n${listFindings(violations)}`, summary, count };
}

/** The changes that may be the agent's, and the files that edit tools named, which git may ignore. */
async function changedFiles(context: StopContext): Promise<ChangedFile[]> {
  const { project, turn } = context;
  const isGated = await gatedPaths(project);
  const present = turn.changes.filter(mayBeAgents).filter(({ path }) => isGated(path));
  const deleted = turn.changes.filter(({ status }) => status === "deleted");
  const renames = await findRenames(context, [...present, ...deleted], turn.tree);
  const origins = present.map((change) => renames.get(change.path) ?? change);
  let texts: Promise<EarlierText[]> | undefined;
  const changes = present.map(({ path }, index): ChangedFile => ({
    file: path,
    from: origins[index].path,
    beforeTurn: async () => (await (texts ??= textsBefore(context, origins)))[index],
  }));

  const named = turn.tools.flatMap(({ files = [] }) => files)
    .filter((file) => isInside(project.root, file)).map((file) => relative(project.root, file));
  const unlisted = new Set(named);
  for (const { file } of changes) unlisted.delete(file);
  return [...changes, ...[...unlisted].map((file) => ({ file }))];
}
