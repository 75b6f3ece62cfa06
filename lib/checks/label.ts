import type { Check } from "../model/checks.ts";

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
