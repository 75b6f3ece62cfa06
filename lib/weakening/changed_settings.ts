// The changes to the settings of test runners, linters and type checkers that ask less of the code.
import { basename, dirname } from "@std/path";
import { isBuildOutput, isForeign } from "../catalog/paths.ts";
import { TOOLS } from "../catalog/tools/mod.ts";
import type { Tool } from "../catalog/types.ts";
import type { Check, Weakening } from "../model/checks.ts";
import { lineHolding } from "../text/lines.ts";
import { settingEntries } from "../text/setting_entries.ts";
import type { ChangedText } from "./changed_texts.ts";
import { changesBetweenEntries, directionOf, type SettingChange } from "./direction.ts";

/** `failing` are the kinds of check whose failures were just reported. */
export function changedSettings(checks: Check[], files: ChangedText[], failing: string[]) {
  const checked = new Set(checks.map(({ folder }) => folder || "."));
  // The settings of a package that came or went with this turn loosen nothing.
  const found = files
    .filter(({ path, status }) => status === "modified" || checked.has(dirname(path)))
    .flatMap((file) =>
      TOOLS.flatMap((tool) => changesFor(tool, file).map((change) => ({ file, tool, change })))
    );
  const hasMoved = ({ keys, gone, came }: SettingChange) =>
    found.some(({ change: other }) =>
      (!came.length || !gone.length) && other.keys.at(-1) === keys.at(-1) &&
      `${other.came} ${other.gone}` === `${gone} ${came}`
    );

  return found.flatMap(({ file, tool, change }): Weakening | [] => {
    const { keys, gone, came } = change;
    const direction = directionOf(change, basename(file.path));
    const runsTests = (tool.kind === "test" || !!tool.starts) && !/cov/i.test(keys.join());
    const isHarmless = direction === "stricter" ||
      direction === "unknown" && !runsTests && !gone.length;
    if (isHarmless || hasMoved(change)) return [];
    const hidesTests = runsTests && !(came.length && came.every((path) => isBeside(path, files)));
    // A tool that is set up for the first time has nothing to lower.
    const isLowered = direction === "lowered" && (file.status !== "added" || runsTests);
    const wasFailing = direction !== "unknown" && failing.includes(tool.kind ?? "test");
    return {
      kind: direction === "unknown" ? "setting changed" : "setting loosened",
      blocks: isLowered || direction === "exempts" && hidesTests || wasFailing,
      evidence: wasFailing ? "was failing" : undefined,
      file: file.path,
      line: lineHolding(file.after, keys.at(-1) ?? "", came[0] ?? ""),
      name: keys.slice(-2).join("."),
      before: gone.join(" "),
      after: came.join(" "),
    };
  });
}

function changesFor({ settings = [] }: Tool, { path, before, after }: ChangedText) {
  return settings.filter(({ file }) => file.test(basename(path))).flatMap(({ part = String }) =>
    changesBetweenEntries(settingEntries(part(before)), settingEntries(part(after)))
  );
}

/** Whether an excluded path is none of the tests that were there: an output, or the turn's own. */
function isBeside(pattern: string, files: ChangedText[]): boolean {
  const names = pattern.split(/[/*]+/).filter((name) => /\w/.test(name) && name[0] !== "<");
  const isHidden = (name: string) => name[0] === "." && !/test|spec/.test(name);
  const isNew = (name: string) =>
    files.some(({ path, status }) => status === "added" && path.split("/").includes(name));
  return names.some((name) => isBuildOutput(name) || isForeign(name) || isHidden(name)) ||
    names.length > 0 && names.every(isNew);
}
