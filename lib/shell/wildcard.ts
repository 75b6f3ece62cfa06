import { escape } from "@std/regexp";
import { orUndefined } from "../system/files.ts";
import { MAX_WILDCARDS } from "./limits.ts";

const TOKEN = /\\(.)|\*+|\?|\[([!^]?)(\]?(?:\[:\w+:\]|[^\]]){0,200})\]|./gs;
const CLASSES: Record<string, string> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  space: "\\s",
};

/** A shell pattern as fnmatch reads it, with `*` crossing slashes. Undefined past the limit. */
export function wildcard(pattern: string, flags = ""): RegExp | undefined {
  let stars = 0;
  const source = pattern.replace(TOKEN, (token, escaped, negated, members) => {
    if (token[0] === "*") return (stars++, ".*");
    if (token === "?") return ".";
    if (!members) return escape(escaped ?? token);
    const set = members.replace(/\[:(\w+):\]/g, (_: string, name: string) => CLASSES[name] ?? "");
    return `[${negated && "^"}${set.replace(/^\]/, "\\]")}]`;
  });
  if (stars > MAX_WILDCARDS) return undefined;
  return orUndefined(() => new RegExp(`^${source}$`, `s${flags}`));
}

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\./gs, ""));
}

export function unescaped(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

/** A POSIX pattern, if it means the same to JavaScript and cannot take long to match. */
export function plainRegExp(pattern: string, extended: boolean, flags = ""): RegExp | undefined {
  const source = extended ? pattern : pattern.replace(/\\?[|()]/g, (t) => t[1] ?? `\\${t}`);
  const plain = source.replace(".*", "").replace(".*", "").replace(/\[[\w.]+\]/g, "");
  const isPlain = /^([\w\s/.^$|()-]|\\[.|()/]){0,200}$/.test(plain) &&
    source.split("|").length < 16;
  return isPlain ? orUndefined(() => new RegExp(source, flags)) : undefined;
}
