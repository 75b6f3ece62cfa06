import { basename, dirname, extname, join } from "@std/path";
import { isTestFile } from "../../catalog/paths.ts";
import { exists, isInside } from "../../system/files.ts";
import type { Violation, ViolationRecord } from "./store.ts";

const ASKS_FOR_NEW_FILE =
  /\b(new|separate|sibling|another|own|smaller) (\w+ )?(file|module)|\b(split|extract)\b/i;

/** Whether fixing one of the record's violations may take a change to the absolute `path`. */
export function isNeededBy(
  { root, file, suspects = [], violations }: ViolationRecord,
  path: string,
): boolean {
  if ([file, ...suspects].some((one) => path === join(root, one))) return true;
  return isInside(root, path) &&
    violations.some((violation) => needs(violation, root, path.slice(root.length + 1)));
}

function needs({ file, rule, message, fix }: Violation, root: string, path: string): boolean {
  const advice = `${message} ${fix ?? ""}`;
  if (path === file || names(advice, path)) return true;
  if (isTestFile(path) && /test|spec/i.test(`${rule} ${advice}`)) {
    return basename(path).includes(basename(file, extname(file)));
  }
  const folder = join(root, dirname(file));
  return ASKS_FOR_NEW_FILE.test(advice) && extname(path) === extname(file) &&
    isInside(folder, join(root, path)) && !exists(join(root, path));
}

/** Whether `text` has the whole path, or an end of it, as a word. */
function names(text: string, path: string): boolean {
  if (path.includes(" ") && text.includes(path)) return true;
  return text.split(/[\s'"`,;:<>]+/)
    .map((word) => word.replace(/^\(|[.)]+$/g, "").replace(/^(\.\.?\/|@\/|\/)+/, ""))
    .some((word) => /[./]/.test(word) && `/${path}`.endsWith(`/${word}`));
}
