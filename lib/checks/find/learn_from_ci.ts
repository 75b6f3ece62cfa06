// Gives the detected checks the flags and scope that they have in CI, and adds those that only CI has.
import { relative, resolve } from "@std/path";
import { ciSteps } from "../../catalog/ci.ts";
import { ecosystemNamed } from "../../catalog/ecosystems/mod.ts";
import { pathsAmong } from "../../catalog/tools/_selecting.ts";
import type { Detection } from "../../catalog/types.ts";
import type { Check } from "../../model/checks.ts";
import { type Step, stepKey, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { programOf, UNKNOWN } from "../../shell/words.ts";
import { Folder, holds } from "../../system/folder.ts";
import { searchPath, which } from "../../system/which.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { detected } from "./choose_scripts.ts";
import {
  callsIn,
  type CiCall,
  type LeftOutStep,
  STATIC_KINDS,
  withoutCiOptions,
} from "./ci_calls.ts";
import type { FoundPackage } from "./found.ts";

/** A detected check, with what it does. */
interface Known {
  check: Check;
  work: Step[];
  /** Gate chose the command, and no script of the project's. */
  isGuess: boolean;
  /** CI runs this very work. */
  isInCi?: boolean;
}

export async function learnFromCi(own: Check[], packages: FoundPackage[], root: Folder) {
  const steps = await ciSteps(root);
  if (!steps.length) return { checks: own, leftOut: [] };
  const known = own.map((check): Known => {
    const steps = stepsOfCheck({ ...check, run: check.run || (check.insteadOf ?? "") }, root);
    const isGuess = !check.insteadOf &&
      !steps.some(({ from }) => from.some(({ script }) => script));
    return { check, work: workOf(steps), isGuess };
  });
  const byWork = new Map(
    known.filter(({ check }) => check.run).flatMap((one) =>
      one.work.map((step) => [stepKey(step), one])
    ),
  );
  const { calls, reasons } = callsIn(steps, root, (step) => {
    const doer = byWork.get(stepKey(step));
    if (doer) doer.isInCi = true;
    return doer !== undefined;
  });

  const placed = calls.map((call) => inOwnPackage(call, packages));
  const groups = Map.groupBy(
    placed,
    ({ kind, step }) => `${kind} ${step.folder.path} ${nameOf(step)}`,
  );
  for (const group of groups.values()) {
    const reason = take(group, known, packages);
    if (reason) group.forEach(({ from }) => reasons.set(from, reason));
  }
  // Several jobs can have the same step, which is left out only if each of them is.
  const twins = Map.groupBy(steps, ({ folder, run }) => `${folder}\n${run}`);
  const unused = [...twins.values()].filter((same) => same.every((step) => reasons.has(step)));
  const leftOut = unused.map(([step]): LeftOutStep => ({ ...step, reason: reasons.get(step)! }));
  return { checks: known.map(({ check }) => check), leftOut };
}

/** Works CI's calls of one script or tool in one folder into `known`, or gives the reason not to. */
function take(group: CiCall[], known: Known[], packages: FoundPackage[]): string | undefined {
  const [{ kind, step, work, from }] = group;
  const { folder, tool, bodies } = step;
  const here = packages.filter(({ place }) => place === folder);
  const found = here.find(({ ecosystem }) => ecosystem === tool?.detect?.in) ??
    here.find(({ needs }) => needs?.includes(programOf(step.args))) ?? here[0];
  if (!found && folder.parent) return "runs in a folder that is no project of its own";

  const beside = known.filter(({ check }) => check.folder === folder.path);
  const twin = beside.find((one) =>
    (one.check.kind === kind || !tool?.fromCi) && hasToolsOf(one.work, work)
  );
  const replaced = twin && givesWay(twin, group[0], found) ? twin : undefined;
  // Where CI runs both, they look at different things.
  const isSecond = twin?.isInCi && twin.check.kind === kind && STATIC_KINDS.includes(kind) &&
    !tool?.fromCi;
  if (twin && !replaced && !isSecond) {
    return twin.check.skip && `is like \`${twin.check.insteadOf}\`, which is left out`;
  }
  const tests = kind === "test" && !twin &&
    beside.find(({ check }) =>
      check.kind === kind &&
      (check.ecosystem === found?.ecosystem.name || !ecosystemNamed(check.ecosystem)?.language)
    )?.check;
  if (tests) return `runs tests besides \`${tests.run || tests.insteadOf}\``;

  const detection = detectionOf(group, replaced?.isInCi ? replaced.work : []);
  if (!detection) return undefined;
  if (!twin && !isAtHand(step, found)) {
    return `needs ${programOf(step.args)}, which is not installed`;
  }
  const launch = !bodies && found?.launch || String;
  const check = detected(folder, kind, {
    ...detection,
    run: launch(detection.run),
    source: from.file,
  });
  if (replaced) {
    const { name, ecosystem, lock, inCopy } = replaced.check;
    replaced.check = { lock, inCopy, ...check, name, ecosystem };
    replaced.isInCi = true;
  } else {
    const names = [kind, `${kind}:${nameOf(step)}`, `${kind}:${known.length}`];
    const name = names.find((each) => !beside.some((one) => one.check.name === each))!;
    known.push({
      check: { ...check, name, ecosystem: found?.ecosystem.name },
      work,
      isGuess: false,
      isInCi: true,
    });
  }
}

function hasToolsOf(whole: Step[], part: Step[]): boolean {
  return part.every(({ tool }) => !tool?.kind || whole.some((step) => step.tool === tool));
}

/** A project's own test script stays, since CI's is often that with coverage and reports. */
function givesWay(
  { check, work, isGuess, isInCi }: Known,
  call: CiCall,
  found?: FoundPackage,
): boolean {
  // The checks of a workspace refer to each other by their commands.
  if (check.kind !== call.kind || check.partOf || found?.members?.length) return false;
  if (isGuess && call.step.tool?.fromCi) return true;
  return STATIC_KINDS.includes(check.kind) && !isInCi && work.every(({ tool }) => tool?.kind) &&
    hasToolsOf(call.work, work);
}

/** `others` are CI's further calls of the same tool. */
function detectionOf(group: CiCall[], others: Step[]): Omit<Detection, "source"> | undefined {
  const [{ kind, step: { tool, folder } }] = group;
  const steps = [...group.map(({ step }) => step), ...others];
  if (tool?.fromCi) {
    return tool.fromCi(steps.map(({ rest }) => withoutCiOptions(rest)), folder, kind);
  }
  const run = [...new Set(group.map(commandOf))].join(" && ");
  return kind === "build" ? { run, inCopy: true } : { run };
}

/** A script's name without its kind, or else the program's. */
function nameOf({ bodies, args }: Step): string {
  const script = bodies?.find(({ isHook }) => !isHook)?.script;
  return script?.name?.replace(/^(lint|test|check|build)[:-]/, "") ?? programOf(args);
}

/** The call as shell text. A glob that CI's text has bare stays so. */
function commandOf({ kind, step: { args, env, from } }: CiCall): string {
  const bare = new Set(from.flatMap(({ text }) => text.split(/\s+/)));
  const quoted = (word: string) =>
    /^[\w./*?-]+$/.test(word) && bare.has(word) ? word : shellQuote(word);
  // A variable that the script itself expands is not for the tool.
  const isForTool = ([name, value]: string[]) =>
    !/[${]/.test(value) && !value.includes(UNKNOWN) && !from.at(-1)!.text.includes(`$${name}`);
  const variables = Object.entries(env).filter(isForTool)
    .map(([name, value]) => `${name}=${shellQuote(value)}`);
  return [...variables, ...(kind === "build" ? args : withoutCiOptions(args)).map(quoted)].join(
    " ",
  );
}

/** CI installs tools of its own. One that the project neither has nor declares would never start. */
function isAtHand({ args: [program], folder }: Step, found?: FoundPackage): boolean {
  const own = found?.programFolders?.map((path) => resolve(folder.files.root, path)) ?? [];
  return program.includes("/") || !!found?.needs?.some((name) => name.endsWith(program)) ||
    which(program, [...own, ...searchPath()]) !== undefined;
}

/** `mypy backend/app` from the root is `mypy app` in the package at `backend`. */
function inOwnPackage(call: CiCall, packages: FoundPackage[]): CiCall {
  const { args, rest, folder, tool, bodies } = call.step;
  const paths = bodies ? [] : pathsAmong(rest, folder);
  const inner = paths.length &&
    packages.findLast(({ place, ecosystem, checks }) =>
      place !== folder && ecosystem === tool?.detect?.in && checks.length &&
      place.lineage.includes(folder) && paths.every((path) =>
        holds(place.path, folder.pathOf(path))
      )
    );
  if (!inner || rest.some((word) => !paths.includes(word) && /[/.]/.test(word))) return call;
  const moved = (word: string) =>
    paths.includes(word) ? relative(inner.place.absolute(), folder.absolute(word)) || "." : word;
  return {
    ...call,
    step: { ...call.step, folder: inner.place, args: args.map(moved), rest: rest.map(moved) },
  };
}
