import { relative } from "@std/path";
import type { Ignore } from "ignore";
import type { Folder } from "./_folder.ts";

const rulesOf = new WeakMap<Folder, Ignore | undefined>();

/** Whether the repository's ignore files leave out `folder`, or the folder `name` in it. */
export async function isIgnored(folder: Folder, name = ""): Promise<boolean> {
  for (const above of folder.lineage) {
    const path = relative(above.absolute(), folder.absolute(name));
    const verdict = path ? (await rulesIn(above))?.test(`${path}/`) : undefined;
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
  }
  return false;
}

async function rulesIn(folder: Folder): Promise<Ignore | undefined> {
  if (rulesOf.has(folder)) return rulesOf.get(folder);
  const own = folder.has(".gitignore") ? folder.read(".gitignore") : "";
  const text = folder.parent ? own : `${folder.read(".git/info/exclude")}\n${own}`;
  const options = { ignorecase: false, allowRelativePaths: true };
  const rules = text ? (await import("ignore")).default(options).add(text) : undefined;
  rulesOf.set(folder, rules);
  return rules;
}
