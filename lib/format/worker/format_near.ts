// Formats a large file by cutting out the parts that are far from an edit, formatting the excerpt
// that is left, and putting them back. The excerpt keeps all that encloses the edit and a
// neighbour on each side, and the result counts only if formatting left those as they were and
// each cut lies where it did in the syntax tree.
import type { Block, Part } from "./outline.ts";

/** A text that formatting does not change. */
export interface Baseline {
  text: string;
  outline: Block;
}

export interface Printer {
  format(text: string): Promise<string>;
  outline(text: string): Promise<Block | undefined>;
}

export interface Span {
  start: number;
  end: number;
}

interface Cut extends Span {
  block: Block;
  parts: Part[];
}

/**
 * `text` formatted, or undefined where only formatting all of it can tell. It differs from the
 * baseline within `edit` alone. The result has an outline if it can be the next baseline.
 */
export async function formatNear(
  printer: Printer,
  baseline: Baseline,
  text: string,
  edit: Span = changedSpan(baseline.text, text),
): Promise<{ text: string; outline?: Block } | undefined> {
  const old = baseline.text;
  const { cuts, open } = planCuts(baseline.outline, edit);
  if (!cuts.length) return undefined;
  const head = without(cuts, old, 0, open.start);
  const tail = without(cuts, old, open.end, old.length);
  const excerpt = head + text.slice(open.start, open.end + text.length - old.length) + tail;

  const formatted = await printer.format(excerpt).catch(() => "");
  const middle = formatted.slice(head.length, formatted.length - tail.length);
  if (formatted !== head + middle + tail) return undefined;
  const result = old.slice(0, open.start) + middle + old.slice(open.end);
  const move = (offset: number) => offset + (offset > open.start ? result.length - old.length : 0);
  const excerptOutline = await printer.outline(formatted).catch(() => undefined);
  const outline = excerptOutline && restoreCuts(excerptOutline, cuts, move);
  if (!outline) return undefined;
  // Prettier's output is not always stable under a second run.
  const isStable = formatted === excerpt || await printer.format(formatted) === formatted;
  return { text: result, outline: isStable ? outline : undefined };
}

/** As {@linkcode formatNear}, but changes that lie far apart are formatted one after another. */
export async function formatApart(
  printer: Printer,
  baseline: Baseline,
  text: string,
  splits = 3,
): ReturnType<typeof formatNear> {
  const old = baseline.text;
  const span = changedSpan(old, text);
  const middle = (span.start + span.end) >> 1;
  const landmark = old.slice(middle, middle + 500);
  const found = splits && span.end - span.start > 4000 ? text.indexOf(landmark, span.start) : -1;
  const [upper, lower] = [
    text.slice(0, found) + old.slice(middle),
    old.slice(0, middle) + text.slice(found),
  ];
  const openFor = (half: string) => planCuts(baseline.outline, changedSpan(old, half)).open;
  // Changes within one part can bear on each other.
  const areApart = found >= 0 && text.lastIndexOf(landmark) === found &&
    openFor(upper).end < middle && middle < openFor(lower).start;
  if (!areApart) return formatNear(printer, baseline, text, span);

  const first = await formatApart(printer, baseline, upper, splits - 1);
  if (!first?.outline || !first.text.endsWith(old.slice(middle))) return undefined;
  const rest = first.text.slice(0, middle - old.length) + text.slice(found);
  return formatApart(printer, { text: first.text, outline: first.outline }, rest, splits - 1);
}

/** The span of `old` outside which `text` is the same. */
export function changedSpan(old: string, text: string): Span {
  const shorter = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (tail < shorter - start && old[old.length - 1 - tail] === text[text.length - 1 - tail]) {
    tail++;
  }
  return { start, end: old.length - tail };
}

/** What can go, in order; and the innermost parts that hold the edit, which alone may change. */
export function planCuts(file: Block, edit: Span): { cuts: Cut[]; open: Span } {
  const cuts: Cut[] = [];
  let open: Span = file;
  const isTouched = ({ start, end }: Span) => start <= edit.end && edit.start <= end;
  const holdsEdit = ({ start, end }: Span) => start <= edit.start && edit.end <= end;

  function visit(block: Block): void {
    const { parts } = block;
    const touched = parts.filter(isTouched);
    if (touched.length) open = { start: touched[0].start, end: touched[touched.length - 1].end };
    parts.forEach((part, index) => {
      const atEdge = index === 0 || index === parts.length - 1;
      if (atEdge || part.pinned || parts.slice(index - 1, index + 2).some(isTouched)) {
        return part.blocks.filter((inner) => !isTouched(part) || holdsEdit(inner)).forEach(visit);
      }
      if (cuts[cuts.length - 1]?.end !== part.start) cuts.push({ ...part, block, parts: [] });
      cuts[cuts.length - 1].end = part.end;
      cuts[cuts.length - 1].parts.push(part);
    });
  }
  visit(file);
  return { cuts, open };
}

export function without(cuts: Span[], text: string, start: number, end: number): string {
  const inside = cuts.filter((cut) => start <= cut.start && cut.end <= end);
  return [...inside, { start: end }]
    .map((cut, index) => text.slice(inside[index - 1]?.end ?? start, cut.start)).join("");
}

/**
 * The whole result's outline, from that of the excerpt; undefined unless every cut finds its place
 * between two parts of its own block. `move` takes an offset in the baseline to one in the result.
 */
export function restoreCuts(excerpt: Block, cuts: Cut[], move: (offset: number) => number) {
  let removed = 0;
  const gaps = cuts.map((cut) => {
    const at = move(cut.start) - removed;
    removed += cut.end - cut.start;
    return { at, cut };
  });
  const widen = (offset: number) =>
    gaps.reduce((sum, { at, cut }) => sum + (at < offset ? cut.end - cut.start : 0), offset);
  let restored = 0;

  function restore({ context, ...block }: Block): Block {
    const [start, end] = [widen(block.start), widen(block.end)];
    const own = gaps.filter(({ cut: { block: was } }) =>
      was.context === context && move(was.start) === start && move(was.end) === end
    );
    const parts: Part[] = [];
    for (const part of block.parts) {
      const span = { start: parts[parts.length - 1]?.end ?? start, end: widen(part.end) };
      parts.push({ ...part, ...span, blocks: part.blocks.map(restore) });
      const gap = own.find(({ at }) => at === part.end);
      if (gap) restored++;
      for (const cutPart of gap?.cut.parts ?? []) parts.push(movePart(cutPart));
    }
    return { start, end, context, parts };
  }

  function movePart({ start, end, pinned, blocks }: Part): Part {
    const moved = blocks.map(({ start, end, context, parts }) => (
      { start: move(start), end: move(end), context, parts: parts.map(movePart) }
    ));
    return { start: move(start), end: move(end), pinned, blocks: moved };
  }

  const file = restore(excerpt);
  return restored === cuts.length ? file : undefined;
}
