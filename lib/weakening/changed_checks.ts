import { isTestFile } from "../catalog/paths.ts";
import type { Body } from "../catalog/types.ts";
import type { Check } from "../model/checks.ts";
import { scriptKey, type Step, stepsOfCheck } from "../scripts/resolve.ts";
import { Folder } from "../system/folder.ts";
import { parseOptions } from "../text/parse_options.ts";
import type { ChangedText } from "./changed_texts.ts";

/**
 * One line for each change to what the checks execute: a script that a check leads to, or a program
 * in the project that one of its steps starts. `before` and `after` are the project's root.
 */
export function changedChecks(
  checks: Check[],
  before: Folder,
  after: Folder,
  files: ChangedText[],
) {
  const commands = checks.flatMap((check) => [check, { ...check, ...check.partOf }])
    .map(({ folder, run, insteadOf }) => ({ folder, run: run || (insteadOf ?? "") }));
  const programs = new Set(
    files.filter(({ path, status }) => status !== "added" && !isSuite(path)).map(({ path }) =>
      path
    ),
  );
  const lines = commands.flatMap((command) => {
    const steps = stepsOfCheck(command, before);
    const changedPrograms = steps.filter((step) => !isCompared(step, steps)).flatMap(
      programsStartedBy,
    ).filter((path) => programs.has(path));
    return [
      ...changedScripts(steps, stepsOfCheck(command, after)),
      ...changedPrograms.map((path) => `${path}: a check runs this program, and it was changed`),
    ];
  });
  return [...new Set(lines)];
}

/** Only the outermost: a script that is called differently does not have to be listed too. */
function changedScripts(before: Step[], after: Step[]): string[] {
  const [old, present] = [before, after].map(textsByScript);
  const isChanged = (body: Body) =>
    !!body.script?.name && old.get(scriptKey(body)) !== present.get(scriptKey(body));
  return before.flatMap(({ from, bodies = [] }) =>
    from.some(isChanged) ? [] : bodies.filter(isChanged)
  )
    .map((body) => {
      const change = describe(old.get(scriptKey(body))!, present.get(scriptKey(body)));
      return `${body.script!.file}: "${body.script!.name}" ${change}`;
    });
}

function textsByScript(steps: Step[]): Map<string | undefined, string> {
  const byScript = Map.groupBy(steps.flatMap(({ bodies = [] }) => bodies), scriptKey);
  return new Map(
    [...byScript].map((
      [key, bodies],
    ) => [key, [...new Set(bodies.map(({ text }) => text))].join("\n")]),
  );
}

function describe(before: string, after?: string): string {
  if (after === undefined) return "was removed";
  const short = (text: string) => !text.includes("\n") && text.length <= 100;
  return short(before) && short(after) ? `changed from \`${before}\` to \`${after}\`` : "changed";
}

/** In `node report.js | diff - golden.txt`, the program is what is tested and not the test. */
function isCompared(step: Step, steps: Step[]): boolean {
  // A script's own steps come between it and the next command of its text.
  const next = steps.slice(steps.indexOf(step) + 1).find(({ from }) =>
    from.length <= step.from.length
  );
  return !!next?.isPlumbed && ["cmp", "diff"].includes(next.args[0]);
}

/** What a step starts, as opposed to the files that it is given to look at. */
function programsStartedBy({ args, rest, tool, folder, bodies = [] }: Step): string[] {
  const named = tool?.isInterpreter ? parseOptions(rest).operands.slice(0, 1) : [args[0]];
  const shellScripts = bodies.flatMap(({ script }) => script && !script.name ? script.file : []);
  return [...named.map((path) => folder.pathOf(path)), ...shellScripts];
}

/** A test file that is run directly changes with each new test, and is judged as tests are. */
function isSuite(path: string): boolean {
  return isTestFile(path) && !/\.(sh|bash)$/.test(path);
}
