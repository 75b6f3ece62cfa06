import { basename, dirname, join, normalize } from "@std/path";
import type { Files, FolderEntry } from "../model/files.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { listFolder, readText } from "./files.ts";

/** One folder of a project's {@linkcode Files}. Each is listed, and each file read, at most once. */
export class Folder {
  readonly #children = new Map<string, Folder>();
  readonly #parsed = new Map<unknown, Map<string, unknown>>();
  #entries?: Map<string, FolderEntry>;

  /** `path` is relative to the root, which is itself "". */
  constructor(readonly files: Files, readonly path = "", readonly parent?: Folder) {}

  get name(): string {
    return this.path.slice(this.path.lastIndexOf("/") + 1);
  }

  get entries(): Map<string, FolderEntry> {
    return this.#entries ??= new Map(
      this.files.list(this.path).map((entry) => [entry.name, entry]),
    );
  }

  /** Leaves out links, which can lead out of the project or in a circle. */
  get children(): Folder[] {
    return [...this.entries.values()].filter(({ isDirectory }) => isDirectory)
      .map(({ name }) => this.at(name));
  }

  /** This folder and those above it, nearest first. */
  get lineage(): Folder[] {
    return [this, ...this.parent?.lineage ?? []];
  }

  /** The folder that a relative path leads to. Above the root, that is the root. */
  at(path: string): Folder {
    const [name, ...rest] = path.split("/");
    if (rest.length) return this.at(name).at(rest.join("/"));
    if (name === "" || name === ".") return this;
    if (name === "..") return this.parent ?? this;
    const child = this.#children.get(name) ?? new Folder(this.files, this.pathOf(name), this);
    this.#children.set(name, child);
    return child;
  }

  /** The path from the root of something in this folder. */
  pathOf(name: string): string {
    return join(this.path, name);
  }

  absolute(name = ""): string {
    return join(this.files.root, this.path, name);
  }

  pathFrom(above: Folder): string {
    return above.path ? this.path.slice(above.path.length + 1) : this.path;
  }

  has(path: string): boolean {
    return this.at(dirname(path)).entries.has(basename(path));
  }

  namesLike(pattern: RegExp): string[] {
    return [...this.entries.keys()].filter((name) => pattern.test(name));
  }

  /** A file's text. Empty when it is absent. */
  read(path: string): string {
    return this.parsed(path, String);
  }

  /** What `parse` makes of a file's text, worked out once for each such function. */
  parsed<T>(path: string, parse: (text: string) => T): T {
    const byPath = this.#parsed.get(parse) ?? new Map<string, unknown>();
    this.#parsed.set(parse, byPath);
    if (!byPath.has(path)) byPath.set(path, parse(this.files.read(this.pathOf(path)) ?? ""));
    return byPath.get(path) as T;
  }

  /**
   * Up to `limit` folders from this one down, nearest first, through those that `descend` accepts.
   * It enters no other repository: that is a project of its own, and may not be trusted.
   */
  *walk(limit: number, descend: (folder: Folder) => boolean): Generator<Folder> {
    const queue: Folder[] = [this];
    for (const folder of queue) {
      if (folder !== this && folder.has(".git")) continue;
      yield folder;
      for (const child of folder.children) {
        if (queue.length < limit && child.name !== ".git" && descend(child)) queue.push(child);
      }
    }
  }
}

/** The project at `root` as it is on disk, but with `texts` in place of some files. Null removes. */
export function rootFolder(root: string, texts = new Map<string, string | null>()): Folder {
  const replaced = Map.groupBy(texts.keys(), (path) => pathsUp(path)[1]);
  return new Folder({
    root,
    list(folder) {
      const own = replaced.get(folder) ?? [];
      const kept = listFolder(join(root, folder)).filter(({ name }) =>
        !texts.has(join(folder, name))
      );
      const added = own.filter((path) => texts.get(path) !== null)
        .map((path) => ({ name: basename(path), isDirectory: false, isSymlink: false }));
      return [...kept, ...added].sort((a, b) => a.name < b.name ? -1 : 1);
    },
    read(path) {
      const text = texts.has(path) ? texts.get(path) : readText(join(root, path), MAX_CONFIG_BYTES);
      return text?.replace(/\r\n?/g, "\n");
    },
  });
}

/** Whether `path` is `folder` or lies below it. Both are relative to the root. */
export function holds(folder: string, path: string): boolean {
  return !folder || path === folder || path.startsWith(`${folder}/`);
}

/** `path` and each folder above it, nearest first, ending with the root's "". */
export function pathsUp(path: string): string[] {
  return path ? [path, ...pathsUp(path.slice(0, Math.max(0, path.lastIndexOf("/"))))] : [""];
}

/** Whether the repository's ignore files leave out `folder`. It starts no process. */
export async function isIgnored(folder: Folder): Promise<boolean> {
  for (const above of folder.lineage.slice(1)) {
    const files = above.parent ? [".gitignore"] : [".git/info/exclude", ".gitignore"];
    const rules = files.map((file) => above.read(file)).filter(Boolean).join("\n");
    if (!rules) continue;
    const { default: ignore } = await import("ignore");
    const verdict = ignore({ ignorecase: false }).add(rules).test(`${folder.pathFrom(above)}/`);
    if (verdict.ignored || verdict.unignored) return verdict.ignored;
  }
  return false;
}

/** The first folder on a relative path or glob: `a` for `./a/**`. */
export function topFolderOf(path: string): string {
  return normalize(path).split("/")[0];
}
