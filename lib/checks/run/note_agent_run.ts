import { join, relative } from "@std/path";
import { isSet } from "../../catalog/tools/_settings.ts";
import { THRESHOLD, USUAL_HARMLESS } from "../../catalog/tools/others.ts";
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
import { Folder, rootFolder } from "../../system/folder.ts";
import { isEntryOf, toolsInTurn } from "../../turn/journal.ts";
import { readSnapshot } from "../../turn/snapshot.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { keyOf } from "../label.ts";
import { noteFinished } from "./history.ts";
import { plainText } from "./kept_output.ts";
import { contentOf, rememberResult } from "./results.ts";

/** A launcher or runner that is given any other option may do less, as `make -n` does. */
const QUIET_FLAGS = ["-s", "--silent", "-m", "--"];
const PIPED_TO_TAIL = /^(.+?)(?: +2>&1)? *\|&? *tail(?: +-n)?(?: *-?\d+)? *$/s;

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
  const folder = root.at(relative(project.root, cwd));
  const unpiped = event.succeeded && withoutTail(text, folder, event.output);
  const { steps } = resolveCommand(unpiped || text, folder);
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

/** The command without a last `| tail`, if what that shows is its last tool's whole green summary. */
function withoutTail(text: string, folder: Folder, output = ""): string | undefined {
  const [, command] = text.match(PIPED_TO_TAIL) ?? [];
  const last = command && workOf(resolveCommand(command, folder).steps).at(-1);
  if (!last || !last.tool?.greenEnding?.test(plainText(output))) return undefined;
  // A threshold fails a run whose summary is green, and says so before the summary or after it.
  const measures = THRESHOLD.test(stepsText(last)) ||
    last.folder.lineage.some((above) => isSet(above, last.tool!, THRESHOLD));
  return measures ? undefined : command;
}

function stepsText({ args, caller }: Step): string {
  return `${caller ? stepsText(caller) : ""} ${args.join(" ")}`;
}

/** A success vouches for each check among the steps that ran. A failure, only for a check run alone. */
function isVouchedFor(wanted: Step[], ran: Step[], succeeded: boolean): boolean {
  const keyOf = (step: Step) =>
    JSON.stringify([stepKey(withoutHarmless(step)), { ...step.env, CI: undefined }]);
  const isOwn = (step: Step) => wanted.some((own) => keyOf(own) === keyOf(step));
  // What follows `--` reaches the script's last step, and is judged there.
  const isPlain = ({ bodies, rest }: Step) =>
    !bodies?.some(({ script }) => script) ||
    rest.slice(0, rest.includes("--") ? rest.indexOf("--") : undefined).every((word) =>
      !/^-|=/.test(word) || QUIET_FLAGS.includes(word)
    );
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

function withoutHarmless(step: Step): Step {
  const { args, rest, tool } = step;
  const isHarmless = (word: string) =>
    rest.includes(word) && !!tool?.kind &&
    (USUAL_HARMLESS.test(word) || !!tool.harmless?.test(word));
  return { ...step, args: args.filter((word) => !isHarmless(word)) };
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
