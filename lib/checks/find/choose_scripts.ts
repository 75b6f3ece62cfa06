import { SLOW_SUITE } from "../../catalog/hazards.ts";
import { QUICK_TEST_NAMES, SCRIPT_NAMES, VAGUE_SCRIPT_NAMES } from "../../catalog/script_names.ts";
import type { Body, Detection, Effect, Package } from "../../catalog/types.ts";
import { type Check, CHECK_KINDS, type CheckKind } from "../../model/checks.ts";
import { effectOf, harmlessForm, isHazard } from "../../scripts/effects.ts";
import {
  builds,
  kindOf,
  resolveCommand,
  type Step,
  stepsIn,
  workOf,
} from "../../scripts/resolve.ts";
import { Folder } from "../../system/folder.ts";
import { keyOf } from "../label.ts";

/** Nothing at all, or only the word that there is nothing, as a new project's test script says. */
const NO_CHECK_YET = /\b(no (\w+ )?(tests?|lint)|todo)/i;

/** A check of each kind that a package has a script for, by the name of that script. */
export function chooseScripts(found: Package): Map<string, Check> {
  const { place, scripts, launch = String } = found;
  const chosen = new Map<string, Check>();
  if (!scripts) return chosen;
  const stepsOf = (name: string) => resolveCommand(scripts.invoke(name), place).steps;
  const bySpelling = Map.groupBy(scripts.names, spelling);
  const called = (names: string[] = []) => names.flatMap((name) => bySpelling.get(name) ?? []);

  for (const kind of CHECK_KINDS) {
    const telling = called(VAGUE_SCRIPT_NAMES[kind])
      .filter((name) => stepsOf(name).some((step) => kindOf(step) === kind));
    const candidates = [...called(SCRIPT_NAMES[kind]), ...telling]
      .filter((name) => !chosen.has(name)).map((name) => ({ name, steps: stepsOf(name) }))
      .filter(({ steps }) => !isPlaceholder(steps));
    if (!candidates.length) continue;

    // The best script that is fit to run, else a harmless form of the best, else why there is none.
    const [best] = candidates;
    const fit = candidates.find(({ steps }) => !effectOf(steps));
    const insteadOf = fit === best ? undefined : scripts.invoke(best.name);
    const harmless = !fit && harmlessForm(insteadOf!, place);
    const run = fit ? scripts.invoke(fit.name) : harmless ? launch(harmless) : "";
    const check = detected(place, kind, { run, source: scripts.file });
    const others = candidates.filter((other) => other !== fit && !effectOf(other.steps));
    const quickRuns = called(QUICK_TEST_NAMES)
      .filter((name) => others.some((other) => other.name === name)).map(scripts.invoke);
    const slowScripts = scripts.names.filter((name) => SLOW_SUITE.test(name));
    const omitsSlowSuites = !!fit && (called(QUICK_TEST_NAMES).includes(fit.name) ||
      slowScripts.length > 0 &&
        !fit.steps.some(({ from }) =>
          from.some(({ script }) => slowScripts.includes(script?.name ?? ""))
        ));
    chosen.set((fit ?? best).name, {
      ...check,
      ...insteadOf && unfit(insteadOf, effectOf(best.steps)!, run),
      ...kind === "test" && { quickRuns, omitsSlowSuites },
    });
  }
  splitTestScript([...chosen.values()].filter(({ insteadOf }) => !insteadOf), found);
  return chosen;
}

/** What a check says of the project's own command, which has an effect. `run` stands in for it. */
export function unfit(command: string, effect: Effect, run = ""): Partial<Check> {
  const leftOut = isHazard(effect) ? { run: command, reason: effect } : undefined;
  return { run, insteadOf: command, leftOut, skip: run ? undefined : `\`${command}\` ${effect}` };
}

export function detected(folder: Folder, kind: CheckKind, detection: Detection): Check {
  // The config gives each check its time.
  const defaults = { detected: true, required: true, timeout: 0 };
  return { name: kind, kind, folder: folder.path, ...defaults, ...detection };
}

function isPlaceholder(steps: Step[]): boolean {
  const [first, ...more] = steps.filter(({ bodies }) => !bodies).map(({ args }) => args);
  return !first || first[0] === "echo" && NO_CHECK_YET.test(first.join(" ")) &&
      more.every(([program]) => program === "exit");
}

/** A test script that begins with the lint would run it twice, and fail before any test has run. */
function splitTestScript([test, ...others]: Check[], { place, launch = String }: Package): void {
  const bodiesOf = ({ run }: Check) => stepsIn({ text: run, folder: place }).steps[0].bodies ?? [];
  const [body, ...hooks] = test?.kind === "test" && others.length ? bodiesOf(test) : [];
  if (!body || hooks.length || body.needsRunner) return;
  const links = stepsIn(body).steps.map(({ typed, bodies = [], folder }) => ({
    text: folder === place ? body.text.slice(typed!.pos, typed!.end) : "",
    calls: others.find((other) => bodies[0] && isSameText(bodies, bodiesOf(other))),
  }));
  // Only a plain chain of commands can be taken apart.
  const isChain = links.map(({ text }) => text).join(" && ") === body.text.trim();
  const own = links.filter(({ calls }) => !calls).map(({ text }) => text);
  if (!isChain || !own.length || own.length === links.length) return;
  // Known checking tools leave each other alone. Anything else may count on running in turn.
  const isIndependent = workOf(resolveCommand(test.run, place).steps).every((step) =>
    step.tool?.kind && !builds(step)
  );
  const shared = {
    partOf: { folder: place.path, run: test.run },
    lock: isIndependent ? undefined : keyOf(test),
  };
  for (const { calls } of links) if (calls) Object.assign(calls, shared);
  Object.assign(test, shared, { run: launch(own.join(" && ")) });
}

function isSameText(a: Body[], b: Body[]): boolean {
  return a.map(({ text }) => text).join("\n") === b.map(({ text }) => text).join("\n");
}

/** `type-check`, `type_check` and `typeCheck` are all `type:check`. */
function spelling(name: string): string {
  return name.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ":").toLowerCase();
}
