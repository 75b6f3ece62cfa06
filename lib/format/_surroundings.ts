import { dirname, extname, join } from "@std/path";
import type { FormatTarget, Runnable, Sign } from "../model/formatter.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { foldersUp, listFolder, readText, statOf } from "../system/files.ts";
import { which } from "../system/which.ts";

export interface FoundFile {
  /** The folder in which the search found it. */
  folder: string;
  name: string;
  text: string;
}

/** What a project's folders say about formatting. Each folder and file is read once. */
export class Surroundings {
  readonly #names = new Map<string, Set<string>>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #signs = new Map<Sign[], Map<string, FoundFile | undefined>>();
  readonly #programs = new Map<string, string | undefined>();

  constructor(readonly root: string) {}

  /** The files called one of `names`, from `from` up to the root, nearest first. */
  find(from: string, names: string[]): FoundFile[] {
    return foldersUp(from, this.root).flatMap((folder) =>
      names.flatMap((name) => {
        const text = this.#read(folder, name);
        return text === undefined ? [] : { folder, name, text };
      })
    );
  }

  nearestSign(from: string, signs?: Sign[]): FoundFile | undefined {
    if (!signs) return undefined;
    const known = this.#signs.get(signs) ?? new Map<string, FoundFile | undefined>();
    this.#signs.set(signs, known);
    if (known.has(from)) return known.get(from);
    const [nearest] = signs
      .flatMap(({ files, has, lacks }) =>
        this.find(from, files).filter(({ text }) => (has?.test(text) ?? true) && !lacks?.test(text))
      )
      .sort((a, b) => b.folder.length - a.folder.length);
    known.set(from, nearest);
    return nearest;
  }

  /** The nearest install, or else the one on PATH. */
  program(from: string, { name, installs = [] }: Runnable): string | undefined {
    const key = [from, name, ...installs].join("\0");
    if (this.#programs.has(key)) return this.#programs.get(key);
    // A worktree or a workspace member uses the install above it, but not one in a shared folder.
    const folders = foldersUp(from)
      .filter((folder) => folder.length >= this.root.length || !(statOf(folder)!.mode! & 0o002));
    const own = folders.flatMap((folder) => installs.map((install) => join(folder, install)));
    return this.#programs.set(key, which(name, own) ?? which(name)).get(key);
  }

  target(path: string): FormatTarget {
    const texts = (name: string) => this.find(dirname(path), [name]).map(({ text }) => text);
    async function tomls<Shape>(name: string): Promise<Shape[]> {
      if (!texts(name).length) return [];
      const { parseToml } = await import("../text/toml.ts");
      return texts(name).map(parseToml) as Shape[];
    }
    return { path, extension: extname(path).toLowerCase(), texts, tomls };
  }

  #read(folder: string, name: string): string | undefined {
    if (!this.#listing(folder).has(name.split("/")[0])) return undefined;
    const path = join(folder, name);
    if (!this.#texts.has(path)) this.#texts.set(path, readText(path, MAX_CONFIG_BYTES));
    return this.#texts.get(path);
  }

  // One listing is quicker than a failed look for each of fifty config names.
  #listing(folder: string): Set<string> {
    const names = this.#names.get(folder) ?? new Set(listFolder(folder).map(({ name }) => name));
    this.#names.set(folder, names);
    return names;
  }
}
