// Finds the calls of known checking tools in CI's steps, and why each other command is no check.
import { basename } from "@std/path";
import { CI_ONLY_OPTIONS, type CiStep } from "../../catalog/ci.ts";
import { isInstalled } from "../../catalog/paths.ts";
import { toolCalledBy } from "../../catalog/tools/mod.ts";
import { BUILD_HELPERS } from "../../catalog/tools/others.ts";
import { CHECK_KINDS, type CheckKind } from "../../model/checks.ts";
import { effectOf, isHazard } from "../../scripts/effects.ts";
import { kindOf, resolveCommand, type Step, workOf } from "../../scripts/resolve.ts";
import { programOf, UNKNOWN } from "../../shell/words.ts";
import { Folder } from "../../system/folder.ts";
import { shellQuote } from "../../text/shell_quote.ts";

/** A command from CI that is fit to be a check. */
export interface CiCall {
  kind: CheckKind;
  /** A checking tool, or a script that starts only such tools. */
  step: Step;
  work: Step[];
  from: CiStep;
}

export interface LeftOutStep extends Pick<CiStep, "file" | "run" | "folder"> {
  /** Reads as the end of "it …". */
  reason: string;
}

/** The kinds that only read the code, and so need nothing that other steps set up. */
export const STATIC_KINDS: CheckKind[] = ["lint", "typecheck", "format"];
const OUTSIDE = /(^|=)(\/|~|\.\.(\/|$))/;

/** `isRun` tells the work that a check does already. */
export function callsIn(steps: CiStep[], root: Folder, isRun: (step: Step) => boolean) {
  const calls: CiCall[] = [];
  const reasons = new Map<CiStep, string>();
  const hazardOfJob = new Map<string, string>();

  for (const from of steps) {
    const job = `${from.file} ${from.job}`;
    const folder = root.at(from.folder);
    const isHere = !OUTSIDE.test(from.folder) && (!folder.parent || root.has(folder.path));
    const obstacle = from.obstacle ?? (isHere ? undefined : "runs in a folder that CI makes");
    if (obstacle) {
      reasons.set(from, obstacle);
      continue;
    }
    const exports = Object.entries(from.env).filter(([, value]) => !value.includes("${{"))
      .map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
    const all = resolveCommand(`set -e\n${exports.join("")}${from.run}`, folder).steps
      .map(withPlainProgram);
    const children = Map.groupBy(all, ({ caller }) => caller);
    const below = (step: Step): Step[] => [step, ...children.get(step)?.flatMap(below) ?? []];

    /** Gives the reason why some of the step's work is left out. */
    const visit = (step: Step, setUp?: string): string | undefined => {
      const within = below(step);
      const work = workOf(within);
      if (work.every(isRun)) return undefined;
      const kind = CHECK_KINDS.find((each) => work.some((one) => kindOf(one) === each));
      const own = effectOf(within) ?? work.map(flawOf).find(Boolean);
      const reason = own ?? (STATIC_KINDS.includes(kind!) ? undefined : setUp);
      const isScript = step.bodies?.some(({ script }) => script);
      const isOfOneKind = work.every((one) => kindOf(one) === kind || kind === "build");
      const isWhole = isScript && isOfOneKind &&
        !work.some((one) => isRun(one) || one.tool?.fromCi);
      if (!reason && kind && (!step.bodies || isWhole)) {
        return void calls.push({ kind, step, work, from });
      }
      if (!step.bodies) return reason;
      const inner = children.get(step)?.map((child) =>
        visit(child, setUp ?? (isScript ? own : undefined))
      );
      return inner?.some(Boolean) ? reason : undefined;
    };

    const flaws = children.get(undefined)?.flatMap((step) => {
      const reason = visit(step, from.jobObstacle ?? hazardOfJob.get(job));
      const effect = effectOf(below(step));
      if (isHazard(effect)) hazardOfJob.set(job, `follows a step that ${effect}`);
      return reason ?? [];
    });
    const reason = flaws?.length && (effectOf(all) ?? flaws[0]);
    if (reason) reasons.set(from, reason);
  }
  return { calls, reasons };
}

/** In `${PREFIX}ruff check` and `$VENV/bin/ruff check`, the variable only says where ruff is. */
function withPlainProgram(step: Step): Step {
  const [program, ...rest] = step.args;
  const args = [basename(program.replaceAll(UNKNOWN, "")), ...rest];
  const called = program.startsWith(UNKNOWN) && !step.bodies && toolCalledBy(args);
  return called && called.tool.kind ? { ...step, ...called, args } : step;
}

/** Why one program's call is no check, apart from its effects. */
function flawOf(step: Step): string | undefined {
  const { args, tool, fanOut, from, cwd } = step;
  if (fanOut) return "runs a script in several packages";
  if (args.includes("--version")) return "only prints a version";
  if (!kindOf(step) && !tidiesBuild(step) && !args[0].includes(UNKNOWN)) {
    const name = [
      programOf(args),
      ...args.slice(1, 2).filter((word) => /^[a-z][\w:.-]*$/.test(word)),
    ];
    return `runs \`${name.join(" ")}\`, which is no check that gate knows`;
  }
  if (args.some((word) => word.includes(UNKNOWN)) || !cwd) {
    return "has values that gate cannot know";
  }
  if (withoutCiOptions(args).slice(1).some((word) => OUTSIDE.test(word))) {
    return "uses files outside the project";
  }
  if (tool?.isPartial?.(args)) return "is for another target, or one part";
  const isIgnored = !step.decidesStatus && from.at(-1)!.text.includes("|");
  return step.isConditional || step.isPlumbed || isIgnored
    ? "is part of a longer shell command"
    : undefined;
}

/** As in `"build": "rimraf dist && tsc"`. A build runs in a copy, where that does no harm. */
function tidiesBuild({ args, from }: Step): boolean {
  return BUILD_HELPERS.includes(programOf(args)) && !args.slice(1).some(isInstalled) &&
    from.some(({ script }) => /build/.test(script?.name ?? ""));
}

export function withoutCiOptions(args: string[]): string[] {
  const { alone, valued } = CI_ONLY_OPTIONS;
  const isValue = (index: number) =>
    valued.test(args[index - 1] ?? "") && !args[index - 1].includes("=");
  return args.filter((word, index) => !alone.test(word) && !valued.test(word) && !isValue(index));
}
