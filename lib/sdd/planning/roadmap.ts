// How phases are numbered, and what ROADMAP.md says of them.
import { join } from "@std/path";
import { readText } from "../../system/files.ts";
import { cellsOf, checkboxLabel, isTicked, type Line, Markdown, tablesIn } from "./_markdown.ts";

/** Digits, an optional letter and optional decimals, as in `01`, `02.1` and `12A`. */
const PHASE_NUMBER = /^\d+(?:[a-z](?![a-z]))?(?:\.\d+)*/i;
export const LEADING_ZEROS = /(?<!\d)0+(?=\d)/g;

/** The number that `text` starts with, spelled one way: `02.10-fix` gives `2.10`. */
export function phaseNumberOf(text: string): string | undefined {
  return text.match(PHASE_NUMBER)?.[0].toUpperCase().replace(LEADING_ZEROS, "");
}

/** Orders by the numbers in a name: 2, 2.1, 2.2, 2.10, 2A, 3. */
export function byNumber(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => name.replace(/\d+/g, (n) => n.padStart(12, "0")));
  return left < right ? -1 : left > right ? 1 : 0;
}

export function readRoadmap(planning: string): Markdown {
  return new Markdown(readText(join(planning, "ROADMAP.md")) ?? "");
}

/** The phases of the milestone that is under way. One that is not planned yet has no folder. */
export function milestoneNumbers(planning: string): string[] {
  const roadmap = readRoadmap(planning);
  const version = new Markdown(readText(join(planning, "STATE.md")) ?? "").frontField("milestone");
  const own = roadmap.section((title) => !!version && title.split(/[^\w.]+/).includes(version));
  const numbersIn = (lines: Line[]) => [...new Set(lines.flatMap((line) => phaseOf(line) ?? []))];
  const listed = numbersIn(own);
  return listed.length ? listed : numbersIn(unfolded(roadmap));
}

/** Undefined when the roadmap does not name the phase. */
export function standingOf(roadmap: Markdown, phase: string): "open" | "complete" | undefined {
  const { box, rows, section } = placesOf(roadmap, phase);
  const statuses = rows.map(({ row, column }) => cellsOf(row)[column(/^status/)] ?? "");
  if (box && isTicked(box) || statuses.some((status) => /^\W*(complete|shipped)/i.test(status))) {
    return "complete";
  }
  return box || rows.length || section ? "open" : undefined;
}

/** Where the roadmap shows a phase. A number may come again in a new milestone: the last counts. */
export function placesOf(roadmap: Markdown, phase: string) {
  const isOurs = (line: Line) => phaseOf(line) === phase;
  const lines = [unfolded(roadmap), roadmap.prose].find((some) => some.some(isOurs)) ??
    roadmap.prose;
  const box = lines.findLast((line) => checkboxLabel(line) && isOurs(line));
  const heading = lines.findLast((line) => !checkboxLabel(line) && isOurs(line));
  const below = heading && roadmap.under(heading);
  // A phase that was inserted can sit under a deeper heading, inside this one's section.
  const inner = below?.find((line) => !checkboxLabel(line) && phaseOf(line));
  const section = inner ? below!.slice(0, below!.indexOf(inner)) : below;

  const rows = tablesIn(lines).flatMap(({ columns, rows }) => {
    const column = (pattern: RegExp) => columns.findIndex((name) => pattern.test(name));
    const numbered = columns.includes("#") ? column(/^#$/) : column(/^phase$/);
    // A table of requirements names phases too, but not first.
    if (columns.slice(0, numbered).some((name) => name.startsWith("req"))) return [];
    const row = rows.findLast((row) => {
      const cell = cellsOf(row)[numbered]?.replace(/^\[?(phase +)?/i, "") ?? "";
      return phaseNumberOf(cell) === phase && !/^[\d.]+ ?[-–] ?\d/.test(cell);
    });
    return row ? { row, column } : [];
  });
  return { lines, box, rows, section };
}

/** The phase that a heading or a checkbox is for. */
function phaseOf(line: Line): string | undefined {
  const title = checkboxLabel(line) ?? line.text.match(/^ {0,3}#+[ \t][ *]*(.*)/)?.[1];
  return phaseNumberOf(title?.match(/^phase +(.*)/i)?.[1] ?? "");
}

/** The lines outside `<details>`, into which milestones are folded once they have shipped. */
function unfolded({ prose }: Markdown): Line[] {
  let depth = 0;
  return prose.filter(({ text }) => {
    if (text.includes("<details>")) depth++;
    if (text.includes("</details>") && depth) depth--;
    return !depth;
  });
}
