import { LANGUAGES } from "../../catalog/languages/mod.ts";
import type { Failure } from "../../model/checks.ts";
import { unpaired } from "../../text/pair_up.ts";

/** What differs from one run to the next. Each is narrow, so that no tested value passes for it. */
const VARYING = LANGUAGES.flatMap(({ varies = [] }) => varies);

/** The failures in `now` that have no twin in `before`. Of several alike, one that has not moved is old. */
export function newFailures(now: Failure[], before: Failure[]): Failure[] {
  return before.length ? unpaired(now, before, [(f) => `${f.line} ${keyOf(f)}`, keyOf]) : now;
}

function keyOf({ file, name, message, detail = [] }: Failure): string {
  const text = [...message, ...detail].filter(Boolean).join("\n");
  return JSON.stringify([file, name, VARYING.reduce((rest, part) => rest.replace(part, ""), text)]);
}
