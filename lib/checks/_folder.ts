import { join } from "@std/path";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { listFolder, readText } from "../system/files.ts";

/** A folder of the project, listed and read at most once. */
export class Folder {
  #entries?: Deno.DirEntry[];
  #children?: Folder[];
  #texts = new Map<string, string>();

  /** `path` is relative to `root`, which is itself "". */
  constructor(readonly root: string, readonly path = "", readonly parent?: Folder) {}

  get name(): string {
    return this.path.slice(this.path.lastIndexOf("/") + 1);
  }

  get entries(): Deno.DirEntry[] {
    return this.#entries ??= listFolder(this.absolute());
  }

  /** Leaves out links, which can lead out of the project or in a circle. */
  get children(): Folder[] {
    return this.#children ??= this.entries
      .filter(({ name, isDirectory }) => isDirectory && !/^(\.git|node_modules)$/.test(name))
      .map(({ name }) => new Folder(this.root, this.path ? `${this.path}/${name}` : name, this));
  }

  /** This folder and those above it, nearest first. */
  get lineage(): Folder[] {
    return [this, ...this.parent?.lineage ?? []];
  }

  absolute(name = ""): string {
    return join(this.root, this.path, name);
  }

  pathFrom(above: Folder): string {
    return above.path ? this.path.slice(above.path.length + 1) : this.path;
  }

  has(name: string): boolean {
    return this.entries.some((entry) => entry.name === name);
  }

  namesLike(pattern: RegExp): string[] {
    return this.entries.map(({ name }) => name).filter((name) => pattern.test(name));
  }

  /** A file's text with plain line ends. Empty when it is absent. */
  read(name: string): string {
    const text = this.#texts.get(name) ??
      readText(this.absolute(name), MAX_CONFIG_BYTES)?.replace(/\r\n?/g, "\n") ?? "";
    this.#texts.set(name, text);
    return text;
  }

  /** The text of a TOML or INI file, without comments and indentation. */
  readSettings(name: string): string {
    return this.read(name).replace(/(?<!\S)#.*/g, "").split("\n").map((l) => l.trim()).join("\n");
  }

  /**
   * The folders from this one down, nearest first, through those that `descend` accepts. It enters
   * no other repository: that is a project of its own, and may not be trusted.
   */
  *walk(limit: number, descend: (folder: Folder) => boolean): Generator<Folder> {
    const queue: Folder[] = [this];
    for (const folder of queue) {
      if (folder !== this && folder.has(".git")) continue;
      yield folder;
      for (const child of folder.children) {
        if (queue.length < limit && descend(child)) queue.push(child);
      }
    }
  }
}
