// A plan only looks like XML: its text holds raw `<`, `&&` and code. So tags are scanned for, and
// whatever does not pair up is text.
import { UserError } from "../../system/user_error.ts";

export interface Element {
  name: string;
  attributes: Record<string, string>;
  body: string;
  /** Where it lies in the text, with its tags. */
  start: number;
  end: number;
}

interface Tag {
  name: string;
  closes: boolean;
  attributes: string;
  start: number;
  end: number;
}

// Code spans and comments are matched too, so that a tag inside one is passed over.
const TAG = /`[^`\n]*`|^[ \t]*<!--(?:(?!<!--)[^])*?-->|<(\/?)([a-z][\w-]*)(\s[^<>]*)?>/gim;

/** The outermost elements of `text`. Each ends at the first closing tag with its name. */
export function childrenOf(text: string): Element[] {
  const tags = tagsIn(text);
  const closers = Map.groupBy(tags.filter(({ closes }) => closes).reverse(), ({ name }) => name);
  const children: Element[] = [];
  for (const open of tags) {
    if (open.closes || open.start < (children.at(-1)?.end ?? 0)) continue;
    const candidates = closers.get(open.name) ?? [];
    while (candidates.length && candidates.at(-1)!.start < open.end) candidates.pop();
    if (candidates.length) children.push(elementOf(text, open, candidates.at(-1)!));
  }
  return children;
}

/**
 * The outermost `name` elements that start a line or follow a tag. One that is left open is an
 * error, since it would swallow the next.
 */
export function blocksOf(text: string, name: string): Element[] {
  const open: Tag[] = [];
  const blocks: Element[] = [];
  for (const tag of tagsIn(text).filter((tag) => tag.name === name)) {
    if (!tag.closes) {
      if (/(^|[\n>])[ \t]*$/.test(text.slice(Math.max(0, tag.start - 80), tag.start))) {
        open.push(tag);
      }
    } else if (open.length === 1) blocks.push(elementOf(text, open.pop()!, tag));
    else if (!open.pop() && /\n[ \t]*$/.test(text.slice(Math.max(0, tag.start - 80), tag.start))) {
      throw new UserError(`the </${name}> on line ${lineOf(text, tag)} closes nothing`);
    }
  }
  if (!open.length) return blocks;
  throw new UserError(`the <${name}> on line ${lineOf(text, open[0])} is never closed`);
}

function lineOf(text: string, { start }: Tag): number {
  return text.slice(0, start).split("\n").length;
}

function tagsIn(text: string): Tag[] {
  return [...text.matchAll(TAG)].filter((match) => match[2]).map((match) => ({
    name: match[2].toLowerCase(),
    closes: !!match[1],
    attributes: match[3] ?? "",
    start: match.index,
    end: match.index + match[0].length,
  }));
}

function elementOf(text: string, open: Tag, close: Tag): Element {
  const pairs = [...open.attributes.matchAll(/\s([\w-]+) *= *(?:"([^"]*)"|'([^']*)'|(\S+))/g)]
    .map(([, key, double, single, bare]) => [key.toLowerCase(), double ?? single ?? bare]);
  return {
    name: open.name,
    attributes: Object.fromEntries(pairs),
    body: text.slice(open.end, close.start),
    start: open.start,
    end: close.end,
  };
}
