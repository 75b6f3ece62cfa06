import type { Check, Coverage } from "../model/checks.ts";
import { counted, grouped, listed } from "../text/wording.ts";

/** How messages name a check: `test`, or `test in packages/api`. */
export function labelOf({ name, folder }: Check): string {
  return folder ? `${name} in ${folder}` : name;
}

/** The entry of the config's `checks` that gives this one check, and no other, a `value`. */
export function configEntry({ name, folder }: Check, value: unknown): string {
  const entry = `${JSON.stringify(`${name} in ${folder || "."}`)}: ${JSON.stringify(value)}`;
  return `"checks": { ${entry} }`;
}

/** Two checks with the same key do the same work. */
export function keyOf({ folder, run }: Check): string {
  return `${folder}\n${run}`;
}

/** `run` as the part of `check` that runs first. The two take turns. */
export function partOf(check: Check, run: string, covers: Coverage): Check {
  const whole = { folder: check.folder, run: check.run };
  return { ...check, run, covers, partOf: whole, lock: check.lock ?? keyOf(check) };
}

/** The check of which this is the part that runs first, or else itself. */
export function wholeOf(check: Check): Check {
  return check.covers
    ? { ...check, ...check.partOf, partOf: undefined, covers: undefined, next: undefined }
    : check;
}

/** The labels, with those that many folders share as one: `test, typecheck in 12 folders`. */
export function listChecks(checks: Check[], describe = labelOf): string {
  const labels = [...Map.groupBy(checks, ({ name }) => name)].flatMap(([name, namesakes]) => {
    const { size } = new Set(namesakes.map(({ folder }) => folder));
    return size > 2 ? `${name} in ${size} folders` : namesakes.map(describe);
  });
  return listed([...new Set(labels)], 5);
}

/** As in `test (20 of 147 test files)`. */
export function describeCheck(check: Check): string {
  const { covers } = check;
  return `${labelOf(check)}${
    covers?.of ? ` (${grouped(covers.files)} of ${counted(covers.of, covers.noun)})` : ""
  }`;
}
