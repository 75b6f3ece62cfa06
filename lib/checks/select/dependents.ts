import { basename, dirname, join } from "@std/path";
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import type { Unit } from "../../catalog/types.ts";
import { search } from "../../project/search_text.ts";
import { holds, pathsUp } from "../../system/folder.ts";

/** With more than this to search for, running everything is the quicker way to be sure. */
const MAX_SEARCHED = 60;
const IMPORTED = /\b(?:from|import|require|mock|resolve|extends)[\s(:"'`[]+([\w@#~$][\w@./-]*)/g;
const QUOTED = /["'`]([\w@#~$][\w@.-]*\/[\w@./-]*)/g;
const PATH = /(?<![\p{L}\p{N}_@.+-])[\p{L}\p{N}_@.+-]*(?:\/[\p{L}\p{N}_@.+-]+)+/gu;
const QUOTED_PATH = /(?<=["'`])\.\.?\/[^"'`]+/g;
const LOADS = /\b(from|import|require)\b/;
const TOOLING = /(^|\/)(scripts?|tools|bin|\.[^/]+)\//;
const COMMENT = /^\s*(\/\/(?!\/ <|go:)|\/?\*|#\s)/;

/** The folders that a change can reach, each with the reason. */
export type Affected = Map<string, string>;

/**
 * Adds to `affected` each unit that depends on one in it: by its manifest, or because one of its
 * files imports the other or has a path into it. Files outside the units count as `top`'s.
 * With `sharesDownward`, what a unit's own code needs is needed by the units below it too, as with
 * the lint rules and test helpers of a workspace. Says whether the search came to an end.
 */
export async function addDependents(
  root: string,
  units: Unit[],
  affected: Affected,
  { top = "", sharesDownward = false },
): Promise<boolean> {
  const byFolder = Map.groupBy(units, ({ folder }) => folder);
  const ownerOf = (path: string) => pathsUp(path).find((folder) => byFolder.has(folder));
  const needing = Map.groupBy(
    units.flatMap(({ folder, needs = [] }) =>
      [...new Set(needs)].map((name) => ({ name, folder }))
    ),
    ({ name }) => name,
  );
  const namesOf = (folder: string) => byFolder.get(folder)?.flatMap(({ name }) => name ?? []) ?? [];
  const add = (folder: string, reason: string) =>
    affected.has(folder) || affected.set(folder, reason);
  function addBelow(above: string, reason: string) {
    for (const folder of byFolder.keys()) if (holds(above, folder)) add(folder, reason);
  }

  const searched = new Set([top]);
  while (true) {
    for (const used of affected.keys()) {
      const users = namesOf(used).flatMap((name) => needing.get(name) ?? []);
      for (const { folder } of users) {
        add(folder, `it depends on ${used || "the root"}`);
        if (!sharesDownward || folder === used || !holds(folder, used)) continue;
        addBelow(folder, `${folder || "the root"} depends on ${used}`);
      }
    }
    const fresh = [...affected.keys()].filter((folder) => !searched.has(folder));
    if (!fresh.length || units.every(({ folder }) => affected.has(folder))) return true;
    if (fresh.length > MAX_SEARCHED) return false;
    fresh.forEach((folder) => searched.add(folder));

    const named = new Map(fresh.flatMap((f) => namesOf(f).map((name) => [name, f] as const)));
    const texts = [...named.keys(), ...fresh.map((folder) => basename(folder))];
    for (const { path, line } of await search(root, texts)) {
      const user = ownerOf(path) ?? top;
      const hasMoreToTell = !affected.has(user) || fresh.some((f) => f !== user && holds(user, f));
      if (!hasMoreToTell || COMMENT.test(line)) continue;
      const used = [
        ...namesIn(line).map((name) => named.get(name)),
        ...pathsIn(line, path, user, top).map(ownerOf),
      ].find((folder) => folder !== user && fresh.includes(folder!));
      if (used === undefined) continue;
      if (sharesDownward && holds(user, used) && isSharedCode(path, line)) {
        addBelow(user, `the shared file ${path} imports ${used}`);
      }
      if (user !== top || isCodeFile(path)) add(user, `${path} refers to ${used}`);
    }
  }
}

/** An import in a helper or a config file, through which it can reach any package. */
function isSharedCode(path: string, line: string): boolean {
  return LOADS.test(line) && isCodeFile(path) && !isTestFile(path) && !TOOLING.test(path);
}

/** What a line may import: for `a/b/c` that is `a/b/c`, `a/b` or `a`, and for `a.b` also `a`. */
function namesIn(line: string): string[] {
  const imported = [...line.matchAll(IMPORTED)].map(([, name]) => name);
  const quoted = [...line.matchAll(QUOTED)].flatMap(([, name]) => pathsUp(name));
  return [
    ...imported.flatMap((name) => [...pathsUp(name), name.split(".")[0]]),
    ...quoted.filter((name) => name.includes("/")),
  ];
}

/** Where the paths in a line can lead: from its file, or from its unit, where commands run. */
function pathsIn(line: string, file: string, user: string, top: string): string[] {
  const joined = line.replace(/["']\s*[,/]\s*["']/g, "/");
  const paths = [...joined.match(PATH) ?? [], ...line.match(QUOTED_PATH) ?? []];
  return paths.flatMap((path) => [dirname(file), user, top].map((from) => join(from, path)));
}
