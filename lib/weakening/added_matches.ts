import { type SourceViews, splitSource } from "../catalog/split_source.ts";
import { lineCounter } from "../text/lines.ts";
import { unpaired } from "../text/pair_up.ts";
import type { ChangedText } from "./changed_texts.ts";

export interface Match {
  file: string;
  line: number;
  /** What the pattern matched. */
  found: string;
  /** The whole line, trimmed. */
  text: string;
}

export interface Search {
  /** With the `g` flag. */
  pattern: RegExp;
  /** Undefined searches the whole text. */
  within?: keyof SourceViews;
  /** A match may reach into a string, but not start in one. */
  startsInCode?: boolean;
  /** An edited line that keeps its match has added nothing. */
  survivesEdits?: boolean;
}

/** The matches that a turn added. One that was only reformatted or moved, to any file, is not new. */
export function addedMatches(files: ChangedText[], search: Search): Match[] {
  const present = files.flatMap(({ path, after }) => matchesIn(path, after, search));
  if (!present.length) return [];
  const earlier = files.flatMap(({ path, before }) => matchesIn(path, before, search));
  const shape = ({ text }: Match) => text.replace(/[\s;,'"`]/g, "");
  return unpaired<Match, Match>(present, earlier, [
    (match) => `${match.file}\n${shape(match)}`,
    shape,
    ({ file, found }) => search.survivesEdits ? `${file}\n${found}` : undefined,
  ]);
}

/** The first match on each line. */
function matchesIn(file: string, source: string, search: Search): Match[] {
  const { pattern, within, startsInCode } = search;
  if (source.search(pattern) < 0) return [];
  const visible = within ? splitSource(file, source)[within] : source;
  const byLine = new Map<number, Match>();
  const lineAt = lineCounter(source);
  let lines: string[] | undefined;
  for (const { 0: matched, index } of visible.matchAll(pattern)) {
    const start = index + matched.length - matched.trimStart().length;
    if (startsInCode && splitSource(file, source).code[start] === " ") continue;
    const line = lineAt(start);
    const found = matched.trim().replace(/\s+/g, " ");
    lines ??= source.split("\n");
    if (!byLine.has(line)) byLine.set(line, { file, line, found, text: lines[line - 1].trim() });
  }
  return [...byLine.values()];
}
