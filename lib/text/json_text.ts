// Edits to JSON text in which `removeItem` exactly undoes `appendItem`. The `modify` of
// jsonc-parser lays out the lines next to a change afresh, so it cannot promise that.
import { createScanner, type Node, parseTree } from "jsonc-parser";

export type Path = (string | number)[];

/** Where a key is repeated the last one counts, as it does for the agents. */
export function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
    const properties = node?.type === "object" ? node.children : [];
    return properties?.findLast(({ children }) => children?.[0].value === step)?.children?.[1];
  }, parseTree(text, [], { allowTrailingComma: true }));
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

/** An object or array with nothing in it, not even a comment. */
export function isHollow(text: string, node: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(sourceOf(text, node));
}

export function replaceSource(text: string, node: Node, source: string): string {
  return splice(text, node.offset, endOf(node), source);
}

export function replaceItem(text: string, node: Node, value: unknown): string {
  const lead = spansLines(text, node) ? lineBreakAt(text, node.offset) : undefined;
  return replaceSource(text, node, laidOut(text, value, lead));
}

/** Adds an array's item, or with `key` an object's property, in the layout around it. */
export function appendItem(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const hollow = isHollow(text, container);
  const outer = lineBreakAt(text, container.offset);
  const inline = !hollow ? !spansLines(text, container) : !!container.parent && isOneLine(text);
  const lastHasLine = last && text.slice(container.offset, last.offset).includes("\n");
  const lead = inline
    ? undefined
    : lastHasLine
    ? lineBreakAt(text, last.offset)
    : outer + indentUnit(text);
  const label = key === undefined ? "" : `${JSON.stringify(key)}:${inline ? "" : " "}`;
  const item = (lead ?? "") + label + laidOut(text, value, lead);
  const close = endOf(container) - 1;
  if (hollow) return splice(text, container.offset + 1, close, inline ? item : item + outer);

  // The item goes after any comment that follows the last one, and the comma goes before it.
  const at = text.slice(0, close).trimEnd().length;
  if (last && commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  const added = splice(text, at, at, item);
  return last ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Removes a value with its key, one comma and the space in front of it. Comments stay. */
export function removeItem(text: string, node: Node): string {
  const item = node.parent?.type === "property" ? node.parent : node;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const following = commaAfter(text, item);
  const preceding = following === undefined && previous ? commaAfter(text, previous) : undefined;
  const rest = following === undefined ? text : splice(text, following, following + 1, "");

  const before = text.slice(0, item.offset).trimEnd();
  // Without its line break, what follows the item on its line would join a line comment.
  const keepsBreak = !/^[ \t]*(\r?\n|$)/.test(rest.slice(endOf(item))) && endsInComment(before);
  const removed = splice(rest, keepsBreak ? item.offset : before.length, endOf(item), "");
  return preceding === undefined ? removed : splice(removed, preceding, preceding + 1, "");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endsInComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith("//", scanner.getTokenOffset());
}

/** On one line, or with `lead` at the start of each line after the first. */
function laidOut(text: string, value: unknown, lead?: string): string {
  if (lead === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lead);
}

/** A line break, and the indentation of the line that holds `offset`. */
function lineBreakAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return (text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)?.[0];
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

const isOneLine = (text: string) => !text.trim().includes("\n");
const spansLines = (text: string, node: Node) => !isOneLine(sourceOf(text, node));
const endOf = (node: Node) => node.offset + node.length;

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
