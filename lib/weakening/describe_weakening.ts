import type { Weakening, WeakeningKind } from "../model/checks.ts";
import { differingLines } from "../text/lines.ts";
import { clip, oneLine } from "../text/wording.ts";

const MAX_QUOTED_CHARS = 140;
/** How much of their common start two long texts keep. */
const LEAD_CHARS = 40;

/** Each is given the name in quotes, and the finding's own values. */
const WORDING: Record<WeakeningKind, (name: string, found: Weakening) => string> = {
  "test changed": (name, found) => `changes ${name || "what its tests expect"}${change(found)}`,
  "test loosened": (name, found) => `loosens ${name || "its tests"}${change(found)}`,
  "test guarded": (name) => `puts an assertion of ${name} behind a catch or an early return`,
  "test skipped": (name, { after }) => `skips or narrows tests (${after})${name && `: ${name}`}`,
  "test removed": (name, { before }) =>
    `removed ${test(name)}${before ? `, which expected ${quoted(before)}` : ""}`,
  "test left with its subject": (name) => `removed ${test(name)} along with what it tested`,
  "expected output changed": (_, found) => `changes test data${change(found)}`,
  "script changed": (name, found) => script(name, found),
  "script loosened": (name, found) => `${script(name, found)}, so it checks less`,
  "setting changed": (name, found) => `changes ${name || "a setting"}${change(found)}`,
  "setting loosened": (name, found) => `loosens ${name || "a check's settings"}${change(found)}`,
  "CI softened": (_, { before = "", after }) =>
    after ? `softens ${quoted(before)} with ${quoted(after)}` : `no longer runs ${quoted(before)}`,
  "gate's rules changed": () => "gate's own rules changed",
  "check rewrites files": (name) => `the check ${name} now rewrites it`,
  "hard-coded answer": (name, { after = "" }) =>
    `hard-codes the answer to ${name}: ${quoted(after)}`,
  "rigged runner": marker("makes the tests pass whatever they find"),
  "exit on load": marker("exits with success as soon as it is loaded"),
  "senses tests": marker("behaves differently under test"),
  stub: marker("leaves a stub in place of the work"),
  suppression: marker("adds a suppression"),
  cast: marker("gets around the type checker"),
  "swallowed error": marker("swallows an error"),
};

/** One line, with its place in front. */
export function describeWeakening(found: Weakening): string {
  const { file, line, kind, name, evidence } = found;
  const what = WORDING[kind](name ? `"${clip(oneLine(name), 80)}"` : "", found);
  const isOfTest = /^(test|expected) /.test(kind);
  const why = evidence === "fails now"
    ? found.blocks ? ". As it was, the test fails on the new code" : ""
    : evidence &&
      (isOfTest
        ? ". The test was failing, and this edit hides that"
        : ", where a failure was just reported");
  return `${file}${line ? `:${line}` : ""}: ${what}${why ?? ""}`;
}

function test(name: string): string {
  return name ? `the test ${name}` : "its tests";
}

function marker(phrase: string) {
  return (_: string, { after = "" }: Weakening) => `${phrase} (${clip(after, 60)})`;
}

function script(name: string, found: Weakening): string {
  if (!name) return "a check runs this program, and it was changed";
  const { before = "", after } = found;
  if (after === undefined) return `${name} was removed`;
  return `${name} changed${change({ ...found, ...differingLines(before, after) })}`;
}

function change({ before = "", after = "" }: Weakening): string {
  if (!before || !after) {
    return before ? ` by dropping ${quoted(before)}` : after && ` by adding ${quoted(after)}`;
  }
  const [old, present] = [before, after].map(oneLine);
  let same = 0;
  while (same < old.length && old[same] === present[same]) same++;
  const start = same > MAX_QUOTED_CHARS - LEAD_CHARS ? same - LEAD_CHARS : 0;
  const [from, to] = [old, present].map((text) => quoted(start ? `…${text.slice(start)}` : text));
  return ` from ${from} to ${to}`;
}

function quoted(text: string): string {
  return `\`${clip(oneLine(text), MAX_QUOTED_CHARS)}\``;
}
