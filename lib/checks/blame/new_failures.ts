import type { Failure } from "../failures/mod.ts";

/** What differs from one run to the next. Each is narrow, so that no tested value passes for it. */
const NOISE = [
  // Addresses, as Python, Go and Java print them.
  /(?<= at )0x[\da-f]{6,}|(?<=\.\.\.)(?:t 0x|0?x)?[\da-f]{6,}(?=>)|(?<= id=')\d+(?='>)/g,
  /(?<=\)\()0x[\da-f]{8,}(?=\))|(?<=[A-Z]\w{0,80}@)[\da-f]{6,8}\b/g,
  // Temporary folders of pytest, Python, Go and Rust.
  /(?<=\/pytest-)\d+(?=\/)|(?<=\/tmp)\w{8}\b|(?<=\/Test\w{1,80})\d{6,}(?=\/)|(?<=\/\.tmp)\w{6}\b/g,
];

/** The failures in `now` that have no twin in `before`. Each earlier one excuses only one. */
export function newFailures(now: Failure[], before: Failure[]): Failure[] {
  if (!before.length) return now;
  const unclaimed = Map.groupBy(before, keyOf);
  // Of several alike, one that has not moved is the old one.
  const places = new Set(before.map(placeOf));
  const { unmoved = [], moved = [] } = Object.groupBy(
    now,
    (failure) => places.has(placeOf(failure)) ? "unmoved" : "moved",
  );
  const old = new Set(
    [...unmoved, ...moved].filter((failure) => unclaimed.get(keyOf(failure))?.pop()),
  );
  return now.filter((failure) => !old.has(failure));
}

function keyOf({ file, name, message, detail = [] }: Failure): string {
  const text = [...message, ...detail].filter(Boolean).join("\n");
  return JSON.stringify([file, name, NOISE.reduce((rest, noise) => rest.replace(noise, ""), text)]);
}

function placeOf({ file, line }: Failure): string {
  return `${file}:${line}`;
}
