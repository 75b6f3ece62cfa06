import { join, relative } from "@std/path";
import { isCodeFile } from "../lib/catalog/languages/mod.ts";
import type { CheckKind } from "../lib/model/checks.ts";
import type { Gate, GateContext } from "../lib/model/gates.ts";
import type { ToolUse } from "../lib/model/turn.ts";
import { kindOf, resolveCommand, type Step } from "../lib/scripts/resolve.ts";
import { isReader } from "../lib/shell/is_reader.ts";
import { changedAt, isInside, realPath } from "../lib/system/files.ts";
import { rootFolder } from "../lib/system/folder.ts";
import { counted } from "../lib/text/wording.ts";
import { isEntryOf } from "../lib/turn/journal.ts";

/** What a command that counts begins with. With none, any known tool of the kind counts. */
type Options = { commands: string[] };

const ONLY_TALKS = /^--(help|version|list\w*|collect-only|no-run|dry-run)$/;

export const requireTests = requireRun("require-tests", "test", "the tests", "tests have");
export const requireLint = requireRun("require-lint", "lint", "the linter", "a linter has");

function requireRun(
  id: string,
  kind: CheckKind,
  noun: string,
  subject: string,
): Gate<"stop", Options> {
  return {
    id,
    on: "stop",
    description: `Blocks a stop until ${subject} passed since the last source change`,
    severity: "critical",
    optIn: true,
    options: { commands: [] },
    check: (context) => missingRun(context, kind, noun),
  };
}

/** A finding when source changed and no such command has succeeded since, for the agent or gate. */
async function missingRun(context: GateContext<"stop", Options>, kind: CheckKind, noun: string) {
  const { project: { root }, turn, options } = context;
  const sources = turn.changes.filter(({ path }) => isCodeFile(path));
  if (!sources.length) return [];
  const { checks, results } = await context.verification();
  const ours = results.filter(({ check, status }) => check.kind === kind && status !== "skipped");
  if (ours.length && ours.every(({ status }) => status === "passed")) return [];

  const own = checks.filter((check) => check.kind === kind && check.run).map(({ run }) => run);
  const editedSince = (time: number) =>
    sources.some(({ path }) => changedAt(join(root, path)) > time);

  function isWanted(step: Step): boolean {
    const { args, rest, tool } = step;
    const opens = (command: string) => command.split(/\s+/).every((word, at) => word === args[at]);
    const isUsual = kindOf(step) === kind ||
      !!tool?.starts && !step.bodies?.some(({ script }) => !script) &&
        rest.some((word) => word.split(":")[0] === kind);
    return step.decidesStatus && isInside(root, step.cwd ?? root) &&
      !args.some((word) => ONLY_TALKS.test(word)) &&
      ([...own, ...options.commands].some(opens) || isUsual && !options.commands.length);
  }

  function counts(use: ToolUse): boolean {
    const { command = "", cwd, at } = use;
    if (!isInside(root, realPath(cwd))) return false;
    if (own.some((run) => isEntryOf(use, run))) return true;
    const { steps } = resolveCommand(command, rootFolder(root).at(relative(root, realPath(cwd))));
    const position = steps.findLastIndex(isWanted);
    if (position < 0) return false;
    // In `npm test && sed -i …`, the last change comes after the run.
    const start = turn.tools.findLast((other) => other.command === command && other.at < at);
    const later = steps.slice(position + 1).filter(({ from }) => from.length === 1);
    return !editedSince(start?.at ?? at) ||
      later.every((step) => !step.isPlumbed && isReader({ ...step, folder: step.cwd }));
  }

  const runs = turn.tools.filter((use) =>
    use.phase === "finished" && use.kind === "shell" && use.succeeded !== false &&
    !use.background && !editedSince(use.at) && counts(use)
  );
  if (runs.some(({ succeeded }) => succeeded)) return [];
  if (runs.length) {
    return [{ notice: `the agent ran ${noun}, but does not report whether that passed.` }];
  }
  const command = own.length ? ` (\`${own[0]}\`)` : "";
  const message = `You changed ${counted(sources.length, "source file")}. Run ${noun}${command} ` +
    "successfully after your last change, with no pipe or `||` that hides the exit status, then finish.";
  return [{ message, summary: `no successful run of ${noun}` }];
}
