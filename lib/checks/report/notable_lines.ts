import { isLibraryFrame } from "../../catalog/languages/mod.ts";
import { TOOLS } from "../../catalog/tools/mod.ts";
import { clip } from "../../text/wording.ts";

const MAX_LINE_CHARS = 240;
const TAIL_LINES = 12;
const ENDING_CHARS = 20_000;
const MAX_ERRORS = 20;
/** A failure's heading is followed by its explanation. */
const LINES_AFTER = 4;

/** The surest first. */
const ERROR_SIGNS = [
  /\bFAIL(?:ED|URE)?\b|^\W*not ok\b|[✖✕✗×●]|\b[A-Z]\w*(?:Error|Exception)\b|^\W*Error:|\bpanic/,
  /\b(?:errors?|fail(?:s|ed|ures?|ing)?|fatal|assert\w*|expected)\b|^\S+:\d+[: ]/i,
];

/** As in `at parse (a.js:1:2)`, `run (node:internal/a:1:2)` and `node:internal/a:1`. */
const STACK_FRAME =
  /^[\s#]*(?:at|❯|File) (.*)|^\s*\S.*\((\w+:[\w/]+):\d+:\d+\)$|^\s*(\w+:[\w/]+:\d+)$/;
const NOISE = [
  // Passes, bookkeeping and rules.
  /^\s*(?:[✓✔] |ok \d|PASS |# Subtest|(?:duration_ms|failureType|type|location): )|^[\s#=_.⎯─━^~-]*$/,
  /^\[\.{3}\]$/,
];

/**
 * For output that no reader knows: the lines that look like errors, and then its end, in at most
 * `limit` characters. Lines that are in `shown` are left out.
 */
export function notableLines(output: string, limit: number, shown = ""): string {
  output = withoutToolNoise(output);
  const isShort = output.length <= limit;
  const chosen = new Map<number, string>();
  const shapes = new Set<string>();
  let room = limit;

  /** Says whether there is room for more. Lines that differ only in numbers are shown twice. */
  function choose({ start, text }: Line, reserved = 0): boolean {
    const shape = text.replace(/\d+/g, "");
    const repeated = !isShort && shapes.has(`${shape}\n`) || shown.includes(text.trim());
    if (chosen.has(start) || repeated || isNoise(text)) return true;
    const fitted = chosen.size ? text : clip(text, room - 1);
    if (fitted.length + 1 > room - reserved) return false;
    shapes.add(shapes.has(shape) ? `${shape}\n` : shape);
    chosen.set(start, fitted);
    room -= fitted.length + 1;
    return true;
  }

  for (const sign of isShort ? [] : ERROR_SIGNS) {
    let following = 0;
    let errors = 0;
    for (const line of linesFrom(output, 0)) {
      const size = chosen.size;
      const isError = sign.test(line.text);
      if (!isError && following-- <= 0) continue;
      if (!choose(line, Math.min(limit / 4, 400))) break;
      if (!isError || chosen.size === size) continue;
      following = LINES_AFTER;
      if (++errors === MAX_ERRORS) break;
    }
  }
  const ending = [...linesFrom(output, Math.max(0, output.length - ENDING_CHARS))]
    .filter(({ text }) => !isNoise(text));
  for (const line of ending.slice(isShort ? 0 : shown ? -TAIL_LINES / 3 : -TAIL_LINES).reverse()) {
    if (!choose(line)) break;
  }
  return [...chosen].sort(([a], [b]) => a - b).map(([, text]) => text).join("\n");
}

/** Without what package managers and task runners say around a script. */
export function withoutToolNoise(output: string): string {
  return TOOLS.reduce(
    (rest, { noise }) => noise ? rest.replace(new RegExp(noise, "gm"), "") : rest,
    output,
  );
}

export function isNoise(text: string): boolean {
  const frame = text.match(STACK_FRAME)?.slice(1).join("");
  return frame && isLibraryFrame(frame) || NOISE.some((noise) => noise.test(text));
}

interface Line {
  start: number;
  text: string;
}

function* linesFrom(output: string, start: number): Generator<Line> {
  while (start < output.length) {
    const end = (output.indexOf("\n", start) + 1 || output.length + 1) - 1;
    yield { start, text: clip(output.slice(start, end), MAX_LINE_CHARS).trimEnd() };
    start = end + 1;
  }
}
