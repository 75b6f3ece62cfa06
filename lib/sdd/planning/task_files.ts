import { isAbsolute, join, relative } from "@std/path";
import picomatch from "picomatch";

/** The paths in a `<files>` list, without the bullets, quotes and remarks that planners add. */
export function pathsIn(list: string): string[] {
  // Parentheses after a space are a remark. Others belong to a path, as in `app/(auth)/page.tsx`.
  return list.replace(/(?<=^|\s)\((?:[^()]|\([^()]*\))*\)(?![/\w])/g, "")
    .replace(
      /[ \t](?:[–—#]|--?)[ \t].*/g,
      (remark, at, text) =>
        /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, at - 40), at)) ? remark : "",
    )
    .split(/\n|,(?![^{}\n]{0,200}\})/)
    .map((entry) => entry.trim().replace(/^[-*+] +/, "").replace(/^(["'`])(.*)\1$/, "$2"))
    .filter((entry) => !/^(none\b(?![./]).*|n\/a|-|)$/i.test(entry));
}

/** Those with a remark such as `a.test.js (delete)` or `a.test.js — removed`. */
export function deletedIn(list: string): string[] {
  return list.split(/[\n,]/).filter((entry) => /\s[(–—#-]+ ?(delete|remove)d?\)?\s*$/i.test(entry))
    .flatMap(pathsIn);
}

/**
 * Tells whether a path from the repository's `root` is among `entries`: files, folders or globs,
 * seen from `folder`.
 */
export function listedIn(entries: string[], root: string, folder: string) {
  const tests = entries.map((entry) => {
    const path = relative(root, isAbsolute(entry) ? entry : join(folder, entry));
    const matches = /[*{]/.test(path) && picomatch(path.replace(/[()[\]]/g, "\\$&"), { dot: true });
    return (file: string) =>
      file === path || file.startsWith(`${path}/`) || matches && matches(file);
  });
  return (file: string) => tests.some((test) => test(file));
}
