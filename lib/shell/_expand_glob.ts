import { isInstalled } from "../catalog/paths.ts";
import { linkStatOf, listFolder, statOf } from "../system/files.ts";
import { type Frame, giveUp } from "./_frame.ts";
import { MAX_ENTRIES } from "./limits.ts";
import { hasWildcard, unescaped, wildcard } from "./wildcard.ts";
import { isKnown, pathIn } from "./words.ts";

/** The paths on disk that a pattern matches, or else the pattern. `**` recurses, as in zsh. */
export function expandGlob(pattern: string, frame: Frame): string[] {
  const { run, scope: { folder } } = frame;
  const literal = unescaped(pattern);
  if (!hasWildcard(pattern) || !isKnown(pattern) || !folder || run.keepsGlobs) return [literal];

  let cut = false;
  function entriesOf(prefix: string): Deno.DirEntry[] {
    cut = run.entriesRead > MAX_ENTRIES;
    if (cut) return [];
    const entries = listFolder(pathIn(folder, prefix || ".")!);
    run.entriesRead += entries.length + 1;
    return entries;
  }
  function foldersBelow(prefix: string): string[] {
    const inner = entriesOf(prefix).filter(({ isDirectory, name }) =>
      isDirectory && name[0] !== "." && !isInstalled(name)
    );
    return [prefix, ...inner.flatMap(({ name }) => foldersBelow(`${prefix}${name}/`))];
  }

  let found = [""];
  const segments = pattern.split("/");
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (segment === "**" && slash) found = found.flatMap(foldersBelow);
    else if (!hasWildcard(segment)) found = found.map((path) => path + unescaped(segment) + slash);
    else {
      const matcher = wildcard(segment);
      if (!matcher) return [giveUp(frame)];
      found = found.flatMap((prefix) =>
        entriesOf(prefix)
          .filter(({ name }) => matcher.test(name) && (name[0] !== "." || segment[0] === "."))
          .map(({ name }) => prefix + name + slash)
      );
    }
  }
  const present = found.filter((match) => {
    const path = pathIn(folder, match);
    return path && (match.endsWith("/") ? statOf(path)?.isDirectory : linkStatOf(path));
  });
  return cut ? [...present, giveUp(frame)] : present.length ? present : [literal];
}
