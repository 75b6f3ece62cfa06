import { LANGUAGES } from "../../catalog/languages/mod.ts";
import type { Failure } from "../../model/checks.ts";
import { unpaired } from "../../text/pair_up.ts";
import { isNoise, withoutToolNoise } from "../report/notable_lines.ts";

/** What differs from one run to the next. Each is narrow, so that no tested value passes for it. */
const VARYING = [
  ...LANGUAGES.flatMap(({ varies = [] }) => varies),
  // A made-up name in the temporary folder of Linux or macOS, and a port that the system picked.
  /(?<=\/(?:tmp|T)\/)[\w.-]{6,}|(?<=(?:localhost|127\.0\.0\.1|::1]?):)[3-6]\d{4}\b/g,
  // A random UUID, and a moment in this month, as a clock gives it.
  /\b[\da-f]{8}-[\da-f]{4}-[47][\da-f]{3}-[\da-f]{4}-[\da-f]{12}\b/g,
  new RegExp(String.raw`${new Date().toISOString().slice(0, 7)}-\d\d[T ]\d\d:\d\d:[\d.]+`, "g"),
];

/** The failures in `now` that have no twin in `before`. Of several alike, one that has not moved is old. */
export function newFailures(now: Failure[], before: Failure[]): Failure[] {
  if (!before.length) return now;
  // A file at a time, so that the keys of tens of thousands are never held together.
  const earlier = Map.groupBy(before, ({ file }) => file);
  const fresh = new Set(
    [...Map.groupBy(now, ({ file }) => file)].flatMap(([file, own]) =>
      unpaired(own, earlier.get(file) ?? [], [(f) => `${f.line} ${keyOf(f)}`, keyOf])
    ),
  );
  return now.filter((failure) => fresh.has(failure));
}

function keyOf({ name, message, detail = [] }: Failure): string {
  const text = [...message, ...detail].filter(Boolean).join("\n");
  return JSON.stringify([name, VARYING.reduce((rest, part) => rest.replace(part, ""), text)]);
}

/** Parts of a line that say nothing of what failed: times, counts of passes, places and progress. */
const INCIDENTAL = [
  // A row of a coverage table.
  /^.*(?:\| +[\d.]+ +){3}.*|^\S+(?: +\d+){2,4} +\d+%.*/g,
  /\d[\d.,]* ?(?:[mµnu]?s|secs?|seconds?|min|m)\b|\d\d:\d\d(?::\d\d)?(?:\.\d+)?|\d{4}-\d\d-\d\d/g,
  /\d+ (?:pass\w*|skipped|total|tests?|files?|examples?|suites?|items?|assertions?)\b/gi,
  /\b(?:pid|seed|tests|pass|suites|duration\w*|ok|elapsed|time|took)\W+\d[\d.]*|\(\d+\)|\[ *\d+%\]/gi,
  /(?<=\w):\d+(?::\d+)?|\(\d+,\d+\)|\bline \d+|^\W*\d+ *[|│]|\.{2,}/g,
];

/** For output that is not fully read: its lines that the earlier output has no twin for. */
export function newLines(output: string, before: string): string[] {
  const [now, earlier] = [output, before].map((text) =>
    withoutToolNoise(text).split("\n").filter((line) => !isNoise(line) && !isPassLine(line)).map((
      line,
    ) => ({ line }))
  );
  const shape = ({ line }: { line: string }) =>
    [...VARYING, ...INCIDENTAL].reduce((rest, part) => rest.replace(part, ""), line).replace(
      /[\s=_-]+/g,
      "",
    );
  const [added, gone] = [unpaired(now, earlier, [shape]), unpaired(earlier, now, [shape])];
  // A copy's paths are longer, so a tool may break the same text into other lines there.
  const isRewrapped = added.map(shape).join("") === gone.map(shape).join("");
  return isRewrapped ? [] : added.filter(shape).map(({ line }) => line);
}

function isPassLine(line: string): boolean {
  return /\b(ok|PASS(ED)?)\b|[✓✔√]/.test(line) && !/fail|error|not ok/i.test(line);
}

const TOTALS = /^\W*(Found )?\d+ (problem|error)/;
/** A line at the margin, with the indented ones below it. */
const PARAGRAPH = /^.+(?:\n[ \t].*)*/gm;

/**
 * For outputs with too many failures to hold: each without the paragraphs that both have. A line of totals
 * counts as shared whatever its numbers, since the failures that it counts are compared themselves.
 */
export function withoutShared(output: string, before: string): [now: string, earlier: string] {
  const keyOf = (text: string) => TOTALS.test(text) ? text.replace(/\d+|s\b/g, "") : text;
  const unmatched = new Map<string, number>();
  for (const [text] of before.matchAll(PARAGRAPH)) {
    unmatched.set(keyOf(text), (unmatched.get(keyOf(text)) ?? 0) + 1);
  }
  const take = (text: string) => {
    const left = unmatched.get(keyOf(text));
    return !!left && !!unmatched.set(keyOf(text), left - 1);
  };
  const now: string[] = [];
  const earlier: string[] = [];
  for (const [text] of output.matchAll(PARAGRAPH)) if (!take(text)) now.push(text);
  for (const [text] of before.matchAll(PARAGRAPH)) if (take(text)) earlier.push(text);
  return [now.join("\n"), earlier.join("\n")];
}
