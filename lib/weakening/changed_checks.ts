import { hasTestName, isTestFile } from "../catalog/paths.ts";
import { pathsAmong } from "../catalog/tools/_selecting.ts";
import type { Body } from "../catalog/types.ts";
import { type Check, CHECK_KINDS, type Weakening } from "../model/checks.ts";
import { kindOf, scriptKey, type Step, stepKey, stepsOfCheck, workOf } from "../scripts/resolve.ts";
import { Folder } from "../system/folder.ts";
import { parseOptions } from "../text/parse_options.ts";
import type { ChangedText } from "./changed_texts.ts";
import { directionOfArguments } from "./direction.ts";

/**
 * The changes to what the checks execute: a script that a check leads to, or a program in the
 * project that one of its steps starts. `before` and `after` are the project's root.
 */
export function changedChecks(
  checks: Check[],
  before: Folder,
  after: Folder,
  files: ChangedText[],
): Weakening[] {
  const commands = checks.flatMap((check) => [check, { ...check, ...check.partOf }])
    .map(({ folder, run, insteadOf }) => ({ folder, run: run || (insteadOf ?? "") }));
  const programs = new Set(
    files.filter(({ path, status }) => status !== "added" && !isSuite(path)).map(({ path }) =>
      path
    ),
  );
  const found = commands.flatMap((command) => {
    const [old, present] = [before, after].map((root) => stepsOfCheck(command, root));
    const changedPrograms = old.filter((step) => !isCompared(step, old)).flatMap(programsStartedBy)
      .filter((path) => programs.has(path)).map((file) => ({ file }));
    const changes = [...changedScripts(old, present), ...changedPrograms];
    const blocks = changes.length > 0 && checksLess(old, present);
    const kind = blocks ? "script loosened" : "script changed";
    return changes.map((change): Weakening => ({ ...change, kind, blocks }));
  });
  // Where two checks lead to one script, the one that it loosens has the last word.
  found.sort((a, b) => Number(a.blocks) - Number(b.blocks));
  return [...new Map(found.map((one) => [`${one.file} ${one.name}`, one])).values()];
}

/** Whether a step that could fail the command is gone, cannot fail it now, or looks at less. */
export function checksLess(before: Step[], after: Step[]): boolean {
  const [old, present] = [before, after].map((steps) => {
    const exit = steps.findIndex(({ args: [name, code = "0"], isConditional, from }) =>
      name === "exit" && code === "0" && !isConditional && from.length === steps.at(-1)!.from.length
    );
    return workOf(exit < 0 ? steps : steps.slice(0, exit));
  });
  const [firm, stillFirm] = [old, present].map((steps) => steps.filter((one) => one.decidesStatus));
  if (old.length && !present.length || firm.length && !stillFirm.length) return true;
  const isUnknown = (step: Step) =>
    (!step.tool || !!step.tool.isInterpreter) && !old.some((one) => stepKey(one) === stepKey(step));
  return firm.filter((step) => CHECK_KINDS.some((kind) => kind === kindOf(step))).some((step) => {
    const same = stillFirm.filter(({ tool }) => tool === step.tool);
    if (same.length) return same.every((now) => looksAtLess(step, now));
    return !stillFirm.some((now) => kindOf(now) === kindOf(step) || isUnknown(now));
  });
}

function looksAtLess(was: Step, now: Step): boolean {
  const direction = directionOfArguments(was.rest, now.rest);
  if (kindOf(was) !== "test") return direction === "lowered";
  const [old, present] = [was, now].map(({ rest, folder }) => pathsAmong(rest, folder));
  const picksFiles = present.length > 0 &&
    present.every((path) => hasTestName(path) && !path.includes("*")) &&
    (!old.length ||
      old.some((path) => !present.includes(path) && now.folder.has(path) || path.includes("*")));
  return picksFiles || direction === "lowered" || direction === "exempts";
}

/** Only the outermost: a script that is called differently does not have to be listed too. */
function changedScripts(before: Step[], after: Step[]) {
  const [old, present] = [before, after].map(textsByScript);
  const isChanged = (body: Body) =>
    !!body.script?.name && old.get(scriptKey(body)) !== present.get(scriptKey(body));
  return before.flatMap(({ from, bodies = [] }) =>
    from.some(isChanged) ? [] : bodies.filter(isChanged)
  ).map((body) => (
    { ...body.script!, before: old.get(scriptKey(body)), after: present.get(scriptKey(body)) }
  ));
}

function textsByScript(steps: Step[]): Map<string | undefined, string> {
  const byScript = Map.groupBy(steps.flatMap(({ bodies = [] }) => bodies), scriptKey);
  return new Map(
    [...byScript].map((
      [key, bodies],
    ) => [key, [...new Set(bodies.map(({ text }) => text))].join("\n")]),
  );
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
