import { orUndefined } from "../system/files.ts";

/** A POSIX pattern, if it means the same to JavaScript and cannot take long to match. */
export function plainRegExp(pattern: string, extended: boolean, flags = ""): RegExp | undefined {
  const source = extended ? pattern : pattern.replace(/\\?[|()]/g, (t) => t[1] ?? `\\${t}`);
  const plain = source.replace(".*", "").replace(".*", "").replace(/\[[\w.]+\]/g, "");
  const isPlain = /^([\w\s/.^$|()-]|\\[.|()/]){0,200}$/.test(plain) &&
    source.split("|").length < 16;
  return isPlain ? orUndefined(() => new RegExp(source, flags)) : undefined;
}
