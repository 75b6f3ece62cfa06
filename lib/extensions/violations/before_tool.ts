import { join, relative } from "@std/path";
import { exemptPaths } from "../../config/drop_ignored.ts";
import type { HookEvent } from "../../model/events.ts";
import type { Finding, GateContext } from "../../model/gates.ts";
import { findProject } from "../../project/find_project.ts";
import { appendRecord, readRecords } from "../../state/records.ts";
import { exists, isInside, realPath } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { counted } from "../../text/wording.ts";
import { loggedNotice } from "../faults.ts";
import { listFindings, summariseViolations } from "../gates/findings.ts";
import { isNeededBy } from "./_is_needed_by.ts";
import { standingFor, type Violation, type ViolationRecord, violationsOf } from "./store.ts";

type Context = GateContext<"before-tool", { maxDenials: number }>;

const READS = /^(read|get|list|search|find|grep|view|fetch)$/;
const WRITES = /^(write|edit|create|add|set|update|replace|delete|remove|move|mark|run|apply)$/;

/** Denies a tool that does nothing to fix the violations that stand. */
export async function beforeTool(context: Context): Promise<Finding[]> {
  const { event, project, options } = context;
  const records = standingFor(context);
  const binding = (list: ViolationRecord[]) =>
    violationsOf(list.map((record) => narrowed(record, event)), project.root);
  if (!binding(records).length) return [];
  if (await leadsOut(context, records)) return [];
  if (denialsOf(context, binding(records)).length > options.maxDenials) return [];

  const { recheck } = await import("./recheck.ts");
  const { standing, notices } = await recheck(context, records);
  const violations = binding(standing);
  if (!violations.length) return notices;
  const denials = denialsOf(context, violations);
  // A run of denials that cannot be counted would have no end.
  if (appendRecord(denials.path, {}) && denials.length < options.maxDenials) {
    const message =
      `${event.tool.name} is denied until you fix ${counted(violations.length, "violation")}:\n` +
      `${listFindings(violations)}\nYou can read, and edit or restore the files named here. ` +
      "If you cannot fix that, stop and tell the person.";
    return [{ message, summary: summariseViolations(violations) }, ...notices];
  }
  const notice = `the agent may use its tools again after ${counted(denials.length, "denial")}, ` +
    `but has not fixed ${summariseViolations(violations)}. ` +
    `To clear that, run gate unblock in ${standing[0].root}`;
  return [loggedNotice(context, "bypass", notice), ...notices];
}

/** Keeps the violations that deny tools to whoever is calling. */
function narrowed(record: ViolationRecord, { subagentId }: HookEvent): ViolationRecord {
  const binds = ({ subagent, inherited }: Violation) =>
    !record.sessionId || !subagent || (subagentId ? subagent === subagentId : inherited);
  return { ...record, violations: record.violations.filter((one) => !one.indirect && binds(one)) };
}

/** Denials are counted for each set of violations, so progress starts a new run. */
function denialsOf({ session, event }: Context, violations: Violation[]) {
  const identities = violations.map(({ file, since }) => `${file} ${since}`).sort();
  const path = session.path("denials", nameFor(`${event.subagentId} ${identities}`));
  return { path, length: readRecords(path).length };
}

/** Whether the call changes nothing but files that a fix needs and files that no gate reads. */
async function leadsOut({ event, project, session }: Context, records: ViolationRecord[]) {
  const violating = records.map(({ root, file }) => join(root, file));
  const paths = await pathsChanged(event, (path) => violating.includes(realPath(path)));
  if (!paths) return false;
  const roots = [...new Set([project.root, ...records.map(({ root }) => root)])];
  const exemptions = await Promise.all(roots.map(async (root) => {
    const exempt = await exemptPaths({ ...project, root });
    return (path: string) => isInside(root, path) && exempt(relative(root, path));
  }));
  const isElsewhere = (path: string) =>
    !roots.some((root) => isInside(root, path) || isInside(path, root)) &&
    !findProject(path, session.launchFolder).trusted;
  return paths.map(realPath).every((path) =>
    exemptions.some((exempt) => exempt(path)) ||
    records.some((record) => isNeededBy(record, path)) || isElsewhere(path)
  );
}

/** The paths that a call changes, if they can be known. A violating file may move anywhere. */
async function pathsChanged(
  { tool, cwd }: HookEvent<"before-tool">,
  isViolating: (path: string) => boolean,
) {
  const ends = (from: string, to = from) => isViolating(from) ? [from] : [from, to];
  if (tool.kind === "edit") {
    return tool.edits.flatMap(({ path, movedFrom = path }) => ends(movedFrom, path));
  }
  if (tool.kind !== "shell") return soundsLikeReader(tool.name) ? [] : undefined;
  const effects = (await import("./_shell_effects.ts")).shellEffects(tool.command, cwd);
  const paths: string[] = [];
  const moved: string[] = [];
  for (const effect of effects) {
    if (effect.kind === "unknown") return undefined;
    paths.push(...ends(effect.path, effect.kind === "move" ? effect.to : undefined));
    if (effect.kind === "move") moved.push(effect.path);
  }
  // A temporary file, or a folder that is made for one of the files, is no change of its own.
  return paths.filter((path) =>
    exists(path) ||
    !moved.includes(path) && !paths.some((other) => other !== path && isInside(path, other))
  );
}

/** Only its name tells what an MCP server's tool does. If that misleads, the stop still holds. */
function soundsLikeReader(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z]+/);
  return words.some((word) => READS.test(word)) && !words.some((word) => WRITES.test(word));
}
