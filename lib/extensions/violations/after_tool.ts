import { relative } from "@std/path";
import type { Finding, HookContext } from "../../model/gates.ts";
import { isInside, realPath } from "../../system/files.ts";
import { counted } from "../../text/wording.ts";
import { isEntryOf, toolsInTurn } from "../../turn/journal.ts";
import { mayConcernGates } from "../code_changes.ts";
import { reportFaults } from "../faults.ts";
import { listFindings, summariseViolations } from "../gates/findings.ts";
import { isNeededBy } from "./_is_needed_by.ts";
import type { ChangedFile } from "./_starting_points.ts";
import type { Examination } from "./examine.ts";
import { standingFor } from "./store.ts";

const MAX_LISTED_AGAIN = 3;

/** Runs the project's gates on the files that a tool changed. */
export async function afterTool(context: HookContext<"after-tool">): Promise<Finding[]> {
  const { root } = context.project;
  const paths = await changedPaths(context);
  const changes = paths.filter(({ file }) => isInside(root, file)).map((change) => ({
    ...change,
    file: relative(root, change.file),
    from: change.from && isInside(root, change.from) ? relative(root, change.from) : undefined,
  }));
  if (!changes.length) return [];
  const started = Date.now();
  const touched = paths.flatMap(({ file, from }) => from ? [file, from] : file);
  const affected = () =>
    standingFor(context)
      .filter((record) => record.at < started && touched.some((path) => isNeededBy(record, path)));
  const names = touched.map((path) => relative(root, path));
  if (!await mayConcernGates(root, names) && !affected().length) return [];

  const { examine } = await import("./examine.ts");
  const found = await examine(context, changes, { subagent: context.event.subagentId });
  const { notices } = await (await import("./recheck.ts")).recheck(context, affected());
  return [...report(found), ...reportFaults(context, found.faults), ...notices];
}

/** With absolute paths. What a shell command does not spell out is left to the stop. */
async function changedPaths({ event, session }: HookContext<"after-tool">): Promise<ChangedFile[]> {
  const { tool, succeeded } = event;
  if (tool.kind === "edit") {
    return succeeded === false ? [] : tool.edits.map(({ path, movedFrom, original }) => (
      { file: path, from: movedFrom && realPath(movedFrom), original }
    ));
  }
  if (tool.kind !== "shell") return [];
  const { shellEffects } = await import("./_shell_effects.ts");
  // By now the event has the folder in which the command ended.
  const start = toolsInTurn(session)
    .findLast((use) => use.phase === "started" && isEntryOf(use, tool.command));
  return shellEffects(tool.command, start?.cwd ?? event.cwd).flatMap((effect): ChangedFile[] => {
    if (effect.kind === "write" || effect.kind === "remove") {
      return [{ file: realPath(effect.path) }];
    }
    if (effect.kind !== "move" || !effect.to) return [];
    return [{ file: realPath(effect.to), from: realPath(effect.path) }];
  });
}

function report({ raised, repeated, old, warnings }: Examination): Finding[] {
  const findings: Finding[] = [];
  const all = [...raised, ...repeated];
  const warning = all.every(({ indirect }) => indirect);
  if (all.length) {
    const lines = [
      raised.length &&
      `This change brought in ${counted(raised.length, "violation")}:\n${listFindings(raised)}`,
      repeated.length &&
      (repeated.length > MAX_LISTED_AGAIN
        ? `Still standing, as listed before: ${counted(repeated.length, "violation")}.`
        : `Still standing:\n${listFindings(repeated)}`),
      warning
        ? "Fix that before you finish."
        : "Fix that first: other changes are denied until then.",
    ];
    findings.push({
      message: lines.filter(Boolean).join("\n"),
      summary: summariseViolations(all),
      warning,
    });
  }
  const tell = (heading: string, list: typeof old) =>
    list.length && findings.push({ message: `${heading}\n${listFindings(list)}`, warning: true });
  tell(`${counted(warnings.length, "warning")}, not blocking:`, warnings);
  tell(`${counted(old.length, "finding")} from before your change, not blocking:`, old);
  return findings;
}
