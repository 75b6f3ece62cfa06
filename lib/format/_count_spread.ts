import { diffArrays } from "diff";

/** Past this many moved lines, two texts count as unrelated, which bounds the time. */
const MAX_EDIT_LENGTH = 1500;
const LONG_LINE = 1000;

/** How many lines that the edit from `before` to `edited` left alone would change in `formatted`. */
export function countSpread(before: string, edited: string, formatted: string): number {
  const lines = edited.split("\n");
  // Git may hold a file with other line endings than the working copy has.
  const untouched = commonLines(edited.split(/\r?\n/), before.split(/\r?\n/));
  const kept = commonLines(lines, formatted.split("\n"));
  if (!untouched || !kept) return Infinity;
  // A minified file is one line, and changing a word of it does not make the rest the agent's.
  const longLines = before.split(/\r?\n/).filter(isLong);
  const wasMinified = (line: string, index: number) =>
    isLong(line) && !kept.has(index) && longLines.some((old) => sharesAnEnd(old, line.trimEnd()));
  if (lines.some(wasMinified)) return Infinity;
  let count = 0;
  for (const line of untouched.keys()) {
    const [here, next] = [kept.get(line), kept.get(line + 1)];
    if (here === undefined) count++;
    else if (next !== undefined && untouched.has(line + 1)) count += next - here - 1;
  }
  return count;
}

function isLong(line: string): boolean {
  return line.length > LONG_LINE;
}

function sharesAnEnd(a: string, b: string): boolean {
  return a.startsWith(b.slice(0, LONG_LINE / 10)) || a.endsWith(b.slice(-LONG_LINE / 10));
}

/** For each line of `a` that survives in `b`, its index there. */
function commonLines(a: string[], b: string[]): Map<number, number> | undefined {
  // Lines that only one side has cannot match, and leaving them out keeps the search short.
  const shared = (lines: string[], others: Set<string>) =>
    [...lines.keys()].filter((index) => others.has(lines[index]));
  const [left, right] = [shared(a, new Set(b)), shared(b, new Set(a))];
  const runs = diffArrays(left.map((index) => a[index]), right.map((index) => b[index]), {
    maxEditLength: MAX_EDIT_LENGTH,
  });
  if (!runs) return undefined;
  const common = new Map<number, number>();
  let [i, j] = [0, 0];
  for (const { added, removed, count } of runs) {
    if (!added && !removed) {
      for (let step = 0; step < count; step++) common.set(left[i + step], right[j + step]);
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  return common;
}
