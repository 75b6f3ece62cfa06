// The files that a change can reach by way of imports. It errs towards too many.
import { basename, dirname, extname, join } from "@std/path";
import { isCodeFile, languageOf } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import type { Modules, Reference, Unit } from "../../catalog/types.ts";
import { Folder, holds, pathsUp } from "../../system/folder.ts";
import { type Reach, reachByName } from "./reach_by_name.ts";

/** What gives meaning to a reference that is not a relative path. */
export interface Names {
  /** `*` is any text. */
  aliases: [alias: string, path: string][];
  packages: Unit[];
}

export class ImportGraph {
  readonly #byKey: Map<string, string[]>;
  readonly #byEnding = new Map<string, string[]>();
  readonly #users = new Map<string, Set<string>>();
  /** Those that may depend on any file. */
  readonly #unbounded: string[] = [];
  /** Those that load by a computed name, and so may be the users of a file that has no other. */
  readonly #loaders: string[] = [];
  readonly #sources: string[];

  /** `files` are all that git sees in the part of the project that matters, from the root. */
  constructor(
    private readonly root: Folder,
    files: string[],
    private readonly modules: Modules,
    private readonly names: Names,
  ) {
    this.#sources = files.filter((file) => languageOf(file)?.modules === modules);
    this.#byKey = Map.groupBy(files, (file) => this.#keyOf(file));
    for (const [key, own] of this.#byKey) {
      for (const above of pathsUp(key).slice(1).filter((path) => this.#canBeTop(path))) {
        const ending = key.slice(above ? above.length + 1 : 0);
        this.#byEnding.set(ending, [...this.#byEnding.get(ending) ?? [], ...own]);
      }
    }
    for (const file of this.#sources) this.#link(file);
  }

  /** The changed files, and all that may behave differently. Each comes with its earlier text. */
  reachedBy(changed: Map<string, string>): Set<string> {
    const files = [...changed.keys()];
    const { byName, whole } = this.#reachByName(changed) ?? { byName: [], whole: files };
    const isOrphan = (file: string) => !isTestFile(file) && !this.#users.has(file);
    const reached = new Set([
      ...whole,
      ...this.#unbounded,
      ...files.some(isOrphan) ? this.#loaders : [],
    ]);
    for (const file of reached) for (const user of this.#users.get(file) ?? []) reached.add(user);
    return new Set([...reached, ...byName].flatMap((file) => [file, ...this.#setUpBy(file)]));
  }

  /** The files that a reference in `from` can mean. Undefined when there must be one, and is none. */
  resolve({ path, isGuess }: Reference, from: string): string[] | undefined {
    const at = (target: string) => this.#byKey.get(this.#keyOf(target)) ?? [];
    const isRelative = /^\.\.?(\/|$)/.test(path);
    const aliased = this.names.aliases.flatMap(([alias, target]) => {
      const [start, end = ""] = alias.split("*");
      const fits = alias.includes("*")
        ? path.startsWith(start) && path.endsWith(end)
        : path === alias;
      return fits
        ? at(target.replace("*", () => path.slice(start.length, path.length - end.length)))
        : [];
    });
    const exact = isRelative ? at(join(dirname(from), path)) : aliased;
    if (exact.length) return exact;
    if (isRelative) return isGuess ? [] : undefined;

    const own = this.names.packages.find(({ name }) => name && holds(name, path));
    const folder = this.root.at(dirname(from));
    if (!own && this.modules.isExternal?.(path, folder)) return [];
    // An alias that gate has not read, such as `~/`, most often stands for a folder.
    const key = this.#keyOf(path);
    const endings = this.modules.isExternal
      ? [key, key.replace(/^[@#~$]/, ""), key.replace(/^[^/]*\//, "")]
      : [key];
    const alike = endings.flatMap((ending) => this.#byEnding.get(ending) ?? []);
    if (own && !isGuess && this.modules.isExternal) {
      return this.#sources.filter((file) => holds(own.folder, file) && !isTestFile(file));
    }
    return alike.length || isGuess ? alike : undefined;
  }

  #link(file: string): void {
    const text = this.root.read(file);
    const targets = this.modules.references(text).map((one) => this.resolve(one, file));
    for (const target of targets.flatMap((found) => found ?? [])) {
      if (target !== file) {
        this.#users.set(target, (this.#users.get(target) ?? new Set()).add(file));
      }
    }
    const loads = this.modules.loadsByName.test(text);
    const { startsPrograms, readsFiles } = this.modules;
    // A helper that reads files reads fixtures, and a change to one of those runs everything.
    const looksAround = isTestFile(file) &&
      (loads || startsPrograms.test(text) ||
        readsFiles.test(text) && text.search(languageOf(file)!.testCase!) >= 0);
    // Of set-up that starts a program, only the tests that ask for one of its fixtures do.
    const askers = this.#setUpBy(file).filter((test) =>
      looksAround && this.#asksFor(test, file) && !this.modules.setsUp!.test(test)
    );
    if (this.modules.setsUp?.test(file)) this.#unbounded.push(...askers);
    else if (looksAround || targets.includes(undefined)) this.#unbounded.push(file);
    else if (loads) this.#loaders.push(file);
  }

  #reachByName(changed: Map<string, string>): Reach | undefined {
    const { statementsIn } = this.modules;
    return statementsIn && reachByName(
      new Map([...changed].map(([file, text]) => [file, statementsIn(text)])),
      {
        usersOf: (file) => this.#users.get(file) ?? [],
        statementsOf: (file) => this.root.parsed(file, statementsIn),
        isIndex: (file) => this.#isIndex(file),
      },
    );
  }

  #setUpBy(file: string): string[] {
    const isSetUp = this.modules.setsUp?.test(file);
    return isSetUp
      ? this.#sources.filter((other) => holds(pathsUp(file)[1], other) && isTestFile(other))
      : [];
  }

  /** Whether a test names a fixture of this set-up. A block that defines several names is none. */
  #asksFor(test: string, setUp: string): boolean {
    const words = new Set(this.root.read(test).match(/\w+/g));
    return this.root.parsed(setUp, this.modules.statementsIn!)
      .some(({ defines, role }) => !role && defines.length === 1 && words.has(defines[0]));
  }

  #isIndex(file: string): boolean {
    return basename(file, extname(file)) === this.modules.index;
  }

  /** Where a folder with an index is a package, a module's name never starts inside one. */
  #canBeTop(folder: string): boolean {
    return !this.modules.statementsIn ||
      !this.#byKey.get(folder)?.some((file) => this.#isIndex(file));
  }

  /** What a file has in common with every way of naming it. */
  #keyOf(path: string): string {
    const bare = (isCodeFile(path) ? path.slice(0, -extname(path).length) : path).replace(
      /\/$/,
      "",
    );
    const key = basename(bare) === this.modules.index ? dirname(bare) : bare;
    return key === "." ? "" : key;
  }
}
