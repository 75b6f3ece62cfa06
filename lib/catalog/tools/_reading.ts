// The pieces that the readers of tools' output share.
import { fromFileUrl } from "@std/path";
import type { Failure, SourceLocation } from "../../model/checks.ts";
import { orUndefined } from "../../system/files.ts";
import { isLibraryFrame, languageOf } from "../languages/mod.ts";
import type { Report, Tool } from "../types.ts";

/** It matches its first line only when asked: tens of thousands of matches would fill the memory. */
export class Section {
  readonly body: string[] = [];

  constructor(private readonly line: string, private readonly start: RegExp) {}

  get head(): RegExpMatchArray {
    return this.line.match(this.start)!;
  }
}

/** The runs of lines that begin with `start` and last until the next one or until `end`. */
export function sections(lines: string[], start: RegExp, end: RegExp): Section[] {
  const found: Section[] = [];
  let open: Section | undefined;
  for (const line of lines) {
    if (start.test(line)) found.push(open = new Section(line, start));
    else if (open && end.test(line)) open = undefined;
    else open?.body.push(line);
  }
  return found;
}

export function matches(lines: string[], pattern: RegExp): RegExpMatchArray[] {
  const found: RegExpMatchArray[] = [];
  for (const line of lines) {
    const match = line.match(pattern);
    if (match) found.push(match);
  }
  return found;
}

export function has(lines: string[], pattern: RegExp): boolean {
  return lines.some((line) => pattern.test(line));
}

/** The sum of the numbers that `pattern` captures on all lines. */
export function total(lines: string[], pattern: RegExp): number {
  return matches(lines, pattern).flatMap((match) => match.slice(1))
    .reduce((sum, number) => sum + Number(number ?? 0), 0);
}

/** A linter's or compiler's finding. Some name another line, which moves like their own. */
export function diagnostic(
  place: Partial<SourceLocation>,
  rule: string,
  message: string[],
): Failure {
  const steady = message.map((text) =>
    text.replace(/ (?:on|from|at) line \d+(?: column \d+)?/g, "")
  );
  return { file: place.file, line: place.line, name: rule, message: steady };
}

/** As in `a.py:3:7: F821 undefined name 'foo'`. */
const PLACED_LINE = /^ *(?<file>[^\s:][^:]*\.\w+):(?<line>\d+):\d+: (?<text>.+)/;

/** A finding for each line that matches. The groups are `file`, `line`, `text` and maybe `rule`. */
export function diagnostics(lines: string[], pattern = PLACED_LINE): Failure[] {
  return lines.filter((one) => pattern.test(one)).map((one) => {
    const { file, line, rule = "", text } = one.match(pattern)!.groups!;
    return diagnostic({ file, line: Number(line) || undefined }, rule, [text]);
  });
}

interface LineFormat {
  /** In place of `file:line:column: text`. */
  shape?: RegExp;
  /** Captures how many findings there are, where the tool says. */
  count?: RegExp;
  /** A line that shows that the tool did not look at everything. */
  stops?: RegExp;
}

/** The reader of a tool that prints each finding on one line. */
export function readsLines({ shape, count, stops }: LineFormat = {}): Partial<Tool> {
  function read(lines: string[]): Report {
    const failures = diagnostics(lines, shape);
    return {
      failures,
      addsUp: !count || !has(lines, count) || failures.length === total(lines, count),
      stoppedEarly: has(lines, /^Traceback \(|^panic: /) || !!stops && has(lines, stops),
    };
  }
  return { read, readsOnlyOwn: true };
}

/** The place under a heading, as rustc, ruff and deno lint print it. */
export function arrowPlace(body: string[]): SourceLocation | undefined {
  return placeOf(body.slice(0, 3).find((line) => /^ *--> /.test(line))?.trim().slice(4));
}

/** Reads `file:line` or `file:line:column`, where the file may be a URL. */
export function placeOf(text = ""): SourceLocation | undefined {
  const [, file, line] = text.match(/^(.+?):(\d+)(?::\d+)?$/) ?? [];
  if (!file) return undefined;
  const path = file.startsWith("file://") && orUndefined(() => fromFileUrl(file));
  return { file: path || file, line: Number(line) };
}

export function isOwn(place: SourceLocation | undefined): place is SourceLocation {
  return place !== undefined && !isLibraryFrame(place.file);
}

/** Places a failure by its stack, innermost frame first. The stack of a cause may end outside the test. */
export function locate(
  frames: (SourceLocation | undefined)[],
  test?: SourceLocation,
): Partial<Failure> {
  const own = frames.filter(isOwn);
  const hasTestName = ({ file }: SourceLocation) => languageOf(file)?.testPaths?.test(file);
  const file = (test ?? own.findLast(hasTestName) ?? own.at(-1))?.file;
  const inTest = (frame: SourceLocation) => frame.file === file || frame.file.endsWith(`/${file}`);
  const origin = own[0] && !inTest(own[0]) ? own[0] : undefined;
  return { file, line: own.findLast(inTest)?.line ?? test?.line, origin };
}
