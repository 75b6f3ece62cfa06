import { basename, isAbsolute, resolve } from "@std/path";

/** Stands, inside any text, for a part that only running the command would reveal. */
export const UNKNOWN = "\uFFFF";

export function isKnown(text: string | undefined): text is string {
  return text !== undefined && !text.includes(UNKNOWN);
}

/** The absolute path that `word` names in `folder`, if that can be known. */
export function pathIn(folder: string | undefined, word: string | undefined): string | undefined {
  if (!word || !isKnown(word)) return undefined;
  return isAbsolute(word) ? resolve(word) : folder && resolve(folder, word);
}

/** The name of the program that `args` start, without its folder or zsh's `=`. */
export function programOf(args: readonly string[]): string {
  return args[0] ? basename(args[0]).replace(/^=/, "") : "";
}

/** False for a program such as `./cat`, which may be anything. */
export function isSystemProgram(word: string): boolean {
  return /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?[^/]+$/.test(word);
}

/** The records of a text in which each ends with `separator`. */
export function recordsOf(text: string, separator = "\n"): string[] {
  const records = text.split(separator);
  return records.at(-1) ? records : records.slice(0, -1);
}

export function wordSet(text: string): Set<string> {
  return new Set(text.trim().split(/\s+/));
}
