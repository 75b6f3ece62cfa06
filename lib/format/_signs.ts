// What the folders from a file's own up to the root say about formatting it.
import { extname, join, relative } from "@std/path";
import type { FormatTarget, Sign } from "../model/formatter.ts";
import type { Folder } from "../system/folder.ts";

export interface FoundFile {
  folder: Folder;
  name: string;
}

export function nearestSign(from: Folder, signs: Sign[] = []): FoundFile | undefined {
  const found = signs.flatMap(({ files, has, lacks }) =>
    filesAbove(from, files).filter(({ folder, name }) =>
      (has?.test(folder.read(name)) ?? true) && !lacks?.test(folder.read(name))
    )
  );
  return found.sort((a, b) => b.folder.path.length - a.folder.path.length).at(0);
}

/** The file at the absolute `path`, in the folder `from`, as a formatter's data sees it. */
export function targetOf(from: Folder, path: string): FormatTarget {
  const texts = (name: string) => filesAbove(from, [name]).map(({ folder }) => folder.read(name));
  async function tomls<Shape>(name: string): Promise<Shape[]> {
    if (!texts(name).length) return [];
    const { parseToml } = await import("../text/toml.ts");
    return texts(name).map(parseToml) as Shape[];
  }
  async function ignoredBy(names: string[], rulesOf = (text: string) => text.split("\n")) {
    for (const { folder, name } of filesAbove(from, names)) {
      const { default: ignore } = await import("ignore");
      const rules = ignore().add(rulesOf(folder.read(name)));
      if (rules.ignores(relative(folder.absolute(), path))) return name;
    }
  }
  return { path, extension: extname(path).toLowerCase(), texts, tomls, ignoredBy };
}

/** The files called one of `names`, nearest first. */
function filesAbove(from: Folder, names: string[]): FoundFile[] {
  return from.lineage.flatMap((folder) =>
    names.flatMap((name) => namesFor(folder, name)).map((name) => ({ folder, name }))
  );
}

function namesFor(folder: Folder, name: string): string[] {
  if (!name.includes("/")) return folder.entries.has(name) ? [name] : [];
  if (!folder.entries.has(name.split("/")[0])) return [];
  if (!name.endsWith("/")) return folder.has(name) ? [name] : [];
  return [...folder.at(name).entries.keys()].map((file) => join(name, file));
}
