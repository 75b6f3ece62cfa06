// Decides how much of each check a stop waits for, and what may run with nobody waiting.
import { SERVICE_LIBRARIES } from "../../catalog/hazards.ts";
import { isManifest } from "../../catalog/paths.ts";
import type { Check } from "../../model/checks.ts";
import type { Project, Scope } from "../../model/project.ts";
import type { Change } from "../../model/turn.ts";
import { effectOf } from "../../scripts/effects.ts";
import { builds, kindOf, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { Folder } from "../../system/folder.ts";
import { textsBefore } from "../../turn/earlier_content.ts";
import type { Found } from "../find/found.ts";
import { partOf } from "../label.ts";
import { historyOf } from "../run/history.ts";
import { type Content, recallResult } from "../run/results.ts";
import { namesAnyDatabase } from "../select/hazards.ts";

/** A check that takes no longer than this is always run whole. */
const QUICK_MS = 3000;
/** So is one that has never been timed, and has no more files than this. */
const FEW_FILES = 12;
/** All of a longer suite would seldom be done before the stop. */
const MAX_AHEAD_MS = 30_000;

export interface Planning extends Scope {
  content?: Content;
  changes: Change[];
  /** The rest of a check may follow after the stop. */
  mayDefer: boolean;
}

/** What to run first for `check`: last time's failures, the part that the changes reach, or all. */
export async function planFor(check: Check, found: Found, planning: Planning): Promise<Check> {
  const { project, content, changes, mayDefer } = planning;
  const { lastMs, isClean, failing = [] } = historyOf(project, check);
  const defers = mayDefer && changes.length > 0 && isClean !== false &&
    suitsBackground(check, found.root);
  const isQuick = lastMs !== undefined && lastMs <= QUICK_MS;
  if (isQuick || !defers && !failing.length || !content) return check;
  if ((await recallResult(project, check, content))?.status === "passed") return check;

  if (defers && isCoveredBeside(check, found)) {
    return partOf(check, ":", { files: 0, of: 0, noun: "file" });
  }
  const { focusOn } = await import("./focus.ts");
  const focus = (changes: Change[]) =>
    focusOn(check, {
      changes,
      files: failing,
      textsBefore: (some) => textsBefore(planning, some),
    }, found).catch(() => undefined);
  const part = defers ? await focus(changes) : undefined;
  const main = part && (lastMs !== undefined || part.covers!.of > FEW_FILES) ? part : check;
  const isLarge = (main.covers?.files ?? Infinity) > failing.length + FEW_FILES;
  const first = failing.length > 0 && isLarge && check.kind === "test" &&
    (lastMs ?? Infinity) > 3 * QUICK_MS &&
    await focus([]);
  return first ? { ...first, next: main } : main;
}

/** A check in a copy starts from nothing each time, so another that runs its tool in place will do. */
function isCoveredBeside(check: Check, { checks, root }: Found): boolean {
  const toolsOf = (one: Check) => workOf(stepsOfCheck(one, root)).flatMap(({ tool }) => tool ?? []);
  const beside = checks.filter(({ folder, inCopy, skip }) =>
    folder === check.folder && !inCopy && !skip
  );
  return !!check.inCopy && check.kind === "typecheck" &&
    beside.flatMap(toolsOf).some((tool) => toolsOf(check).includes(tool));
}

/** Whether a planned check may start while the agent is still thinking, and be ended at any time. */
export function suitsRunningAhead(
  check: Check,
  root: Folder,
  project: Project,
  { tests = true },
): boolean {
  const { isClean, lastMs = Infinity } = historyOf(project, check);
  if (!isClean || check.kind === "other" || !suitsBackground(check, root)) return false;
  const work = workOf(stepsOfCheck(check, root));
  if (check.kind !== "test" && work.every((step) => kindOf(step) !== "test")) return true;
  return tests && work.every(({ tool }) => tool?.kind) &&
    (!!check.covers || lastMs <= MAX_AHEAD_MS);
}

/** A check that builds, or uses something that others use too, would get in their way unseen. */
function suitsBackground(check: Check, root: Folder): boolean {
  const steps = stepsOfCheck(check, root);
  if (effectOf(steps) || !check.inCopy && (check.kind === "build" || steps.some(builds))) {
    return false;
  }
  if (check.kind !== "test" && steps.every((step) => kindOf(step) !== "test")) return true;
  const folder = root.at(check.folder);
  const manifests = folder.lineage.flatMap((above) =>
    [...above.entries.keys()].filter(isManifest).map((name) => above.read(name))
  );
  return !namesAnyDatabase(folder) && !manifests.some((text) => SERVICE_LIBRARIES.test(text));
}
