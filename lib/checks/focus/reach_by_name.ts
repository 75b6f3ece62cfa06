// Follows a change from definition to definition. Where a package's index loads every module, all
// files import each other, and only the names that they use tell them apart.
import { isTestFile } from "../../catalog/paths.ts";
import type { Statement } from "../../catalog/types.ts";

export interface Links {
  usersOf(file: string): Iterable<string>;
  statementsOf(file: string): Statement[];
  isIndex(file: string): boolean;
}

export interface Reach {
  /** The files with a statement that uses what changed, at any distance. */
  byName: Set<string>;
  /** Those where names do not tell who depends on them, so that all who load them may. */
  whole: Set<string>;
}

/** `earlier` has each changed file's statements from before the change. */
export function reachByName(earlier: Map<string, Statement[]>, links: Links): Reach {
  const { usersOf, statementsOf, isIndex } = links;
  const reach: Reach = { byName: new Set(earlier.keys()), whole: new Set() };
  const touched = new Map<string, Set<string>>();
  const queue: [file: string, name: string][] = [];
  const used = new Set<string>();
  const needingUse: [file: string, names: string[]][] = [];

  function touch(file: string, names: string[]): void {
    const known = touched.get(file) ?? new Set();
    touched.set(file, known);
    for (const name of names.filter((one) => !known.has(one))) {
      known.add(name);
      queue.push([file, name]);
    }
  }

  function affect(file: string, { defines, role }: Statement): void {
    touch(file, defines);
    if (role === "acts") reach.whole.add(file);
    else if (!role) needingUse.push([file, defines]);
  }

  for (const [file, before] of earlier) {
    const now = statementsOf(file);
    for (const statement of lackingIn(before, now)) affect(file, statement);
    for (const { defines, role } of lackingIn(now, before)) {
      touch(file, defines);
      if (role === "acts" || role === "imports all") reach.whole.add(file);
    }
  }
  for (const [source, name] of queue) {
    for (const file of [source, ...usersOf(source)]) {
      for (const statement of statementsOf(file)) {
        const { uses, defines, role } = statement;
        if (role === "imports all" || role === "imports" && isIndex(file)) touch(file, [name]);
        if (!uses.has(name) || file === source && defines.includes(name)) continue;
        if (role !== "imports") used.add(name);
        reach.byName.add(file);
        affect(file, statement);
      }
    }
  }
  // What nobody names, such as a route or a plugin, is found in some other way.
  for (const [file, names] of needingUse) {
    if (!isTestFile(file) && !names.some((name) => used.has(name))) reach.whole.add(file);
  }
  return reach;
}

/** The statements of `list` that `other` does not have. */
function lackingIn(other: Statement[], list: Statement[]): Statement[] {
  const texts = new Set(other.map(({ text }) => text));
  return list.filter(({ text }) => !texts.has(text));
}
