import type { ChangedText } from "./changed_texts.ts";
import { type SourceViews, splitSource } from "./split_source.ts";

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
  let added = files.flatMap(({ path, after }) => matchesIn(path, after, search));
  if (!added.length) return [];
  let earlier = files.flatMap(({ path, before }) => matchesIn(path, before, search));
  const shape = ({ text }: Match) => text.replace(/[\s;,'"`]/g, "");
  const identities = [
    (match: Match) => `${match.file}\n${shape(match)}`,
    shape,
    ...search.survivesEdits ? [({ file, found }: Match) => `${file}\n${found}`] : [],
  ];
  for (const identity of identities) {
    const unclaimed = Map.groupBy(earlier, identity);
    added = added.filter((match) => !unclaimed.get(identity(match))?.pop());
    earlier = [...unclaimed.values()].flat();
  }
  return added;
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
