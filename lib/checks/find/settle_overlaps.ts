import { ecosystemNamed } from "../../catalog/ecosystems/mod.ts";
import type { Check } from "../../model/checks.ts";
import {
  builds,
  scriptKey,
  type Step,
  stepKey,
  stepsOfCheck,
  workOf,
} from "../../scripts/resolve.ts";
import { programOf } from "../../shell/words.ts";
import { Folder, pathsUp } from "../../system/folder.ts";
import { which } from "../../system/which.ts";

/** A check with the steps that it leads to. */
interface Resolved {
  check: Check;
  steps: Step[];
}

/**
 * Keeps one check where several would run the same suite, gives each a name of its own, and has
 * those take turns that would build the same things.
 */
export function settleOverlaps(checks: Check[], root: Folder): Check[] {
  const all = checks.map((check): Resolved => ({ check, steps: stepsOfCheck(check, root) }));
  const groups = Map.groupBy(all, ({ check }) => `${check.kind} ${check.folder}`);
  const kept = [...groups.values()].flatMap((group) => withoutRepeats(group).map(named));
  const byFolder = Map.groupBy(kept, ({ check }) => check.folder);
  return kept.map((part) => {
    const { check } = part;
    const beside = byFolder.get(check.folder)!.filter((other) => other !== part);
    const above = pathsUp(check.folder).slice(1).flatMap((folder) => byFolder.get(folder) ?? []);
    const whole = above.find((other) => other.check.kind === check.kind && covers(other, part)) ??
      beside.find((other) => repeatsExactly(other, part));
    const partOf = check.partOf ?? (whole && { folder: whole.check.folder, run: whole.check.run });
    return { ...check, partOf, lock: check.lock ?? lockOf(part, beside) };
  });
}

/** Of checks of one kind in one folder. */
function withoutRepeats(group: Resolved[]): Resolved[] {
  if (group.length === 1) return group;
  // A guess at the tests would be the same suite, without what the project sets up for it.
  if (group.some(({ check }) => check.leftOut && check.kind === "test")) {
    return group.filter((one) => one.check.leftOut || isScript(one));
  }
  const runnable = group.filter((one) =>
    !one.check.skip && (!isTask(one) || which(one.steps[0].args[0]))
  );
  let kept = runnable.length ? runnable : group;
  for (const caller of kept.filter((one) => isScript(one) || one.check.insteadOf).reverse()) {
    if (!kept.includes(caller)) continue;
    const others = kept.filter((other) => other !== caller);
    const isPlainer = (other: Resolved) =>
      other.steps.length <= caller.steps.length &&
      workKeys(other).join() === workKeys(caller).join();
    // The plain command can be narrowed, and is what an agent types.
    if (others.some(isPlainer)) {
      kept = others;
      continue;
    }
    const repeated = others.filter((other) => covers(caller, other));
    // A task that names no known tool still knows better than a guess.
    const overrules = !repeated.length && isTask(caller) &&
      caller.steps.every(({ folder }) => folder.path === caller.check.folder);
    kept = kept.filter((other) => !repeated.includes(other) && !(overrules && !isScript(other)));
  }
  return kept;
}

function isTask({ check }: Resolved): boolean {
  return !ecosystemNamed(check.ecosystem)?.language;
}

function isScript({ steps }: Resolved): boolean {
  return steps.some(({ from }) => from.some(({ script }) => script));
}

function scriptsIn({ steps }: Resolved): string[] {
  return [...new Set(steps.flatMap(({ from }) => from.flatMap((body) => scriptKey(body) ?? [])))];
}

function workKeys({ steps }: Resolved): string[] {
  return workOf(steps).map(stepKey);
}

/** Whether `whole` starts the script that `part` is, or else its tool in its folder. */
function covers(whole: Resolved, part: Resolved): boolean {
  if (isScript(part)) return scriptsIn(part).every((script) => scriptsIn(whole).includes(script));
  const [own] = workOf(part.steps);
  return !!own?.tool &&
    whole.steps.some(({ tool, folder }) => tool === own.tool && folder === own.folder);
}

function repeatsExactly(whole: Resolved, part: Resolved): boolean {
  const own = workKeys(part);
  // A test that fails would hide what a script beside it finds.
  const isLarger = whole.check.kind !== "test" && workKeys(whole).length > own.length;
  return own.length > 0 && isScript(whole) && (isLarger || !isScript(part)) &&
    own.every((key) => workKeys(whole).includes(key));
}

function lockOf(own: Resolved, beside: Resolved[]): string | undefined {
  if (own.steps.some(builds) && isScript(own)) return "build";
  const sharesAScript = beside.some((other) =>
    scriptsIn(other).some((s) => scriptsIn(own).includes(s))
  );
  return sharesAScript ? `scripts in ${own.check.folder}` : undefined;
}

/** The second check of a kind in a folder is named after its program, as in `test:make`. */
function named({ check, steps }: Resolved, index: number): Resolved {
  const first = steps.find(({ bodies }) => !bodies || bodies.some(({ script }) => script));
  const name = index ? `${check.kind}:${first ? programOf(first.args) : index}` : check.name;
  return { check: { ...check, name }, steps };
}
