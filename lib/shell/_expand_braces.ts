import { MAX_REPEATS } from "./limits.ts";

/** Expands `{a,b}` and `{1..3}` in a text with backslash escapes. Undefined past the limit. */
export function expandBraces(text: string, affordable: (chars: number) => boolean) {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (!affordable(next.length)) return undefined;
    const group = firstGroup(next);
    if (!group) done.push(next);
    else {
      const [before, after] = [next.slice(0, group.start), next.slice(group.end)];
      if (done.length + pending.length + group.choices.length > MAX_REPEATS) return undefined;
      pending.push(...group.choices.reverse().map((choice) => before + choice + after));
    }
  }
  return done;
}

/** The leftmost pair of braces that offers choices. */
function firstGroup(text: string): { start: number; end: number; choices: string[] } | undefined {
  const open: number[][] = [];
  let first: number[] | undefined;
  for (const { 0: token, index } of text.matchAll(/\\.|[{},]/gs)) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (token === "}" && open.length) {
      const marks = [...open.pop()!, index];
      const offers = marks.length > 2 || SEQUENCE.test(text.slice(marks[0] + 1, index));
      if (offers && (!first || marks[0] < first[0])) first = marks;
    }
  }
  if (!first) return undefined;
  const marks = first;
  const pieces = marks.slice(1).map((end, index) => text.slice(marks[index] + 1, end));
  const choices = pieces.length > 1 ? pieces : sequence(pieces[0]);
  return { start: marks[0], end: marks.at(-1)! + 1, choices };
}

const SEQUENCE = /^(-?\d+\.\.-?\d+|[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])(\.\.-?\d+)?$/;

function sequence(range: string): string[] {
  const [from, to, by] = range.split("..");
  const letters = !/\d/.test(from);
  const [start, end] = [from, to].map((bound) => letters ? bound.charCodeAt(0) : Number(bound));
  const step = (Math.abs(Number(by)) || 1) * (end < start ? -1 : 1);
  const width = /(^|\.)0\d/.test(`${from}.${to}`) ? Math.max(from.length, to.length) : 0;
  const length = Math.min(Math.floor((end - start) / step) + 1, MAX_REPEATS + 1);
  return Array.from({ length }, (_, index) => start + index * step)
    .map((value) => letters ? String.fromCharCode(value) : String(value).padStart(width, "0"));
}
