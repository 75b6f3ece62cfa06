import type { Check } from "../model/checks.ts";

/** How messages name a check: `test`, or `test in packages/api`. */
export function labelOf({ name, folder }: Check): string {
  return folder ? `${name} in ${folder}` : name;
}

/** Two checks with the same key do the same work. */
export function keyOf({ folder, run }: Check): string {
  return `${folder}\n${run}`;
}
