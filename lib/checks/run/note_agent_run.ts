import { join, relative } from "@std/path";
import type { HookContext } from "../../model/gates.ts";
import type { ToolUse, Tree } from "../../model/turn.ts";
import {
  builds,
  resolveCommand,
  type Step,
  stepKey,
  stepsOfCheck,
  workOf,
} from "../../scripts/resolve.ts";
import { changedAt, isInside, realPath } from "../../system/files.ts";
import { rootFolder } from "../../system/folder.ts";
import { isEntryOf, toolsInTurn } from "../../turn/journal.ts";
import { readSnapshot } from "../../turn/snapshot.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { keyOf } from "../label.ts";
import { contentOf, noteFinished, rememberResult } from "./results.ts";

/** A launcher or runner that is given any other option may do less, as `make -n` does. */
const QUIET_FLAGS = ["-s", "--silent", "-m", "--"];

/** Remembers the result of each check whose steps the agent's command has just run. */
export async function noteAgentRun(context: HookContext<"after-tool">, text: string) {
  const { event, session, project, signal } = context;
  const snapshot = readSnapshot(context);
  // After a `cd`, the agent reports the new folder, so the one before the call counts.
  const tools = toolsInTurn(session);
  const start = tools.findLast((use) => use.phase === "started" && isEntryOf(use, text));
  const cwd = start && realPath(start.cwd);
  if (!snapshot?.tree || !cwd || !isInside(project.root, cwd) || !ranAlone(start, tools)) return;

  const root = rootFolder(project.root);
  const { steps } = resolveCommand(text, root.at(relative(project.root, cwd)));
  const checks = (snapshot.checks ?? []).flatMap((check) => [check, { ...check, ...check.partOf }])
    .filter((check) => isVouchedFor(stepsOfCheck(check, root), steps, !!event.succeeded));
  const tree = checks.length && await readTree(project.root, signal).catch(() => undefined);
  if (!tree || await changedDuring(context, start.at, [snapshot.tree, tree], tools)) return;
  const content = contentOf(project, tree, signal);
  const finishedAt = Date.now();
  const status = event.succeeded ? "passed" : "failed";
  const ms = finishedAt - start.at;
  for (const check of new Map(checks.map((each) => [keyOf(each), each])).values()) {
    if (event.succeeded) noteFinished(project, check, ms);
    await rememberResult(project, check, content, { status, by: "agent", finishedAt, ms });
  }
}

/** A success vouches for each check among the steps that ran. A failure, only for a check run alone. */
function isVouchedFor(wanted: Step[], ran: Step[], succeeded: boolean): boolean {
  const keyOf = (step: Step) => JSON.stringify([stepKey(step), { ...step.env, CI: undefined }]);
  const isOwn = (step: Step) => wanted.some((own) => keyOf(own) === keyOf(step));
  const isPlain = ({ bodies, rest }: Step) =>
    !bodies?.some(({ script }) => script) ||
    rest.every((word) => !/^-|=/.test(word) || QUIET_FLAGS.includes(word));
  const needed = wanted.filter(({ bodies, args }) => !bodies && !["echo", "cd"].includes(args[0]));
  const isRun = (own: Step) =>
    ran.some((step) => keyOf(step) === keyOf(own) && (step.decidesStatus || !own.decidesStatus));
  // A check that hides its steps' statuses is vouched for only by its own call.
  const decides = isRun(wanted[0]) && wanted[0].decidesStatus ||
    needed.every(({ decidesStatus }) => decidesStatus);
  return needed.length > 0 && needed.every(isRun) && decides &&
    !ran.some((step) => !isOwn(step) && builds(step)) &&
    ran.every((step) => isOwn(step) || isPlain(step)) && (succeeded || workOf(ran).every(isOwn));
}

/** A rename, or a file put back as it was committed, leaves no time that would give it away. */
function ranAlone(start: ToolUse, tools: ToolUse[]): boolean {
  return tools.slice(tools.indexOf(start))
    .every(({ kind, command }) => kind === "read" || command === start.command);
}

/** The tree was not read before the command, so the times of the files have to tell. */
async function changedDuring(
  { project: { root } }: HookContext<"after-tool">,
  startedAt: number,
  [baseline, tree]: Tree[],
  tools: ToolUse[],
): Promise<boolean> {
  const changes = await changesBetween(root, baseline, tree).catch(() => undefined);
  if (!changes) return true;
  const paths = [...changes, ...tree.files].map(({ path }) => join(root, path));
  return [...paths, ...tools.flatMap((use) => use.files ?? [])]
    .some((file) => changedAt(file) > startedAt);
}
