import { type SourceViews, splitSource } from "../catalog/split_source.ts";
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

function matchesIn(file: string, source: string, { pattern, within }: Search): Match[] {
  if (source.search(pattern) < 0) return [];
  const lines = source.split("\n");
  return (within ? splitSource(file, source)[within] : source).split("\n").flatMap(
    (visible, index) => {
      const found = visible.match(pattern)?.[0].trim();
      return found ? { file, line: index + 1, found, text: lines[index].trim() } : [];
    },
  );
}
