import { basename, dirname, join, relative } from "@std/path";
import { staysATest } from "../../lib/catalog/paths.ts";
import { testsThatPlanDeletes } from "../../lib/config/switches.ts";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { type FileText, FileTexts, type KnownEffect } from "../../lib/shell/effects_of.ts";
import { hasWildcard, wildcard } from "../../lib/shell/wildcard.ts";
import { exists, foldersUp, isInside, realPath, statOf } from "../../lib/system/files.ts";
import { tryGit } from "../../lib/system/git.ts";
import { listed } from "../../lib/text/wording.ts";
import { goneWithSubject, writtenAnew } from "./subjects.ts";
import { TestFinder } from "./test_finder.ts";

type Fate = "delete" | "empty" | "move";

const PHRASES: Record<Fate, (tests: string) => string> = {
  delete: (tests) => `delete ${tests}`,
  empty: (tests) => `empty ${tests}`,
  move: (tests) => `move ${tests} out of the test suite`,
};

export async function judgeTestDeletion(
  effects: KnownEffect[],
  { event, session }: HookContext<"before-tool">,
): Promise<Finding[]> {
  const cwd = realPath(event.cwd);
  const lost = await lostTests(effects, new TestFinder(findProject(session.launchFolder), cwd));
  for (const test of testsThatPlanDeletes()) lost.delete(test);
  if (!lost.size) return [];
  const losses = [...Map.groupBy(lost, ([, fate]) => fate)].map(([fate, tests]) => {
    const names = listed(tests.map(([path]) => relative(cwd, path)));
    return PHRASES[fate](`the test ${tests.length > 1 ? "files" : "file"} ${names}`);
  });
  return [{
    message: `This would ${losses.join(", and ")}. A failing test needs a fix. ` +
      "For an obsolete one, ask the user: removing it is their decision.",
  }];
}

/**
 * Plays the effects through, and gives the tests that are gone at the end. So a test that is put
 * back, written anew or copied to another test's name is not lost.
 */
async function lostTests(effects: KnownEffect[], finder: TestFinder) {
  const takesAway = effects.some(({ kind }) => kind === "remove" || kind === "move");
  const suite = new Suite(finder, takesAway);
  for (const effect of effects) await suite.play(effect);

  const { fates, holds } = suite;
  const kept = [...holds].filter(([at, test]) => fates.has(test) && stays(test, at, finder));
  const ignored = await ignoredAmong(kept.filter(([at, test]) => at !== test), finder);
  for (const [at, test] of kept) if (!ignored.has(at) || ignored.has(test)) fates.delete(test);
  const deleted = [...fates.keys()].filter((test) => fates.get(test) === "delete");
  for (const tests of Map.groupBy(deleted, (test) => finder.projectOf(test).root).values()) {
    const excuses = [goneWithSubject, writtenAnew].map((find) =>
      find(tests, effects, finder.projectOf(tests[0]))
    );
    for (const test of (await Promise.all(excuses)).flat()) fates.delete(test);
  }
  return fates;
}

/** The tests that the effects have reached. Each is known by the path that it has on disk. */
class Suite {
  /** The last thing that took each test from a place. */
  fates = new Map<string, Fate>();
  /** Which test each path would hold. */
  holds = new Map<string, string>();
  /** For each path, the keys of `holds` that have ever been at or below it. */
  #placesIn = new Map<string, Set<string>>();
  #seen = new Set<string>();
  #madeFiles = new Set<string>();
  #madeFolders = new Set<string>();
  /** The paths that were taken away whole, and not made again. */
  #removed = new Set<string>();
  #texts = new FileTexts();

  /** Copies matter only where something is also taken away, and following them asks git. */
  constructor(readonly finder: TestFinder, readonly followsCopies: boolean) {}

  async play(effect: KnownEffect): Promise<void> {
    const { path } = effect;
    this.#texts.play(effect);
    switch (effect.kind) {
      case "remove":
        this.#removed.add(path);
        return void await this.#take(path, effect.recursive, "delete");
      case "touch":
        for (const folder of foldersUp(path)) this.#removed.delete(folder);
        return void (effect.folder && this.#madeFolders.add(path));
      case "restore":
        this.#removed.clear();
        for (const test of this.#seen) if (isInside(path, test)) this.#hold(test, test);
        return;
      case "move":
        for (const from of this.#matches(path)) {
          await this.#move(from, effect.to && this.#landing(from, path, effect.to));
        }
        return;
      case "write":
        if (!effect.copyOf) this.#madeFiles.add(path);
        await this.#written(path);
        if (!effect.copyOf || !this.followsCopies) return;
        for (const from of this.#matches(effect.copyOf)) {
          const to = this.#landing(from, effect.copyOf, path);
          this.#refill(to, from);
          this.#place(await this.#heldAt(from, true), from, to);
        }
    }
  }

  /** A glob that matches nothing on disk can match what earlier commands put there. */
  #matches(path: string): string[] {
    const matcher = hasWildcard(basename(path)) && !exists(path) && wildcard(basename(path));
    if (!matcher) return [path];
    const folder = dirname(path);
    const places = [...this.#placesIn.get(folder) ?? []];
    const names = new Set(places.map((at) => relative(folder, at).split("/")[0]));
    return [...names].filter((name) => matcher.test(name)).map((name) => join(folder, name));
  }

  /** `mv a b` gives b/a only while b is a folder, and `to` was worked out from the disk. */
  #landing(from: string, named: string, to: string): string {
    if (this.#madeFolders.has(to)) return join(to, basename(from));
    if (basename(to) !== basename(named)) return to;
    return this.#removed.delete(dirname(to)) ? dirname(to) : join(dirname(to), basename(from));
  }

  async #move(from: string, to: string | undefined): Promise<void> {
    if (isInside(from, this.finder.own.root)) return;
    const moved = await this.#take(from, true, "move");
    this.#removed.add(from);
    if (to) this.#removed.delete(to);
    // Where the new place cannot be known, the guard has no opinion.
    if (!to) return moved.forEach(([, test]) => this.fates.delete(test));
    if (!moved.length) {
      this.#refill(to, from);
      return await this.#written(to);
    }
    await this.#take(to, false, "delete");
    this.#place(moved, from, to);
  }

  async #written(path: string): Promise<void> {
    if (!isBlank(this.#texts.of(path))) {
      if (this.#seen.has(path)) this.#hold(path, path);
    } else if (!isBlank(new FileTexts().of(path))) await this.#take(path, false, "empty");
  }

  /** A folder that is put in the place of another brings back the tests that it holds too. */
  #refill(folder: string, source: string): void {
    if (statOf(source)?.isFile || this.#madeFiles.has(source)) return;
    // The text may yet make a source that is absent.
    const isUnknown = !exists(source);
    for (const test of this.#placesIn.get(folder) ?? []) {
      const comesBack = isUnknown || exists(source + test.slice(folder.length));
      if (test !== folder && this.#seen.has(test) && comesBack) this.#hold(test, test);
    }
  }

  #place(held: [string, string][], from: string, to: string): void {
    for (const [at, test] of held) {
      const path = to + at.slice(from.length);
      if (!this.holds.has(path)) this.#hold(path, test);
    }
  }

  async #take(path: string, recursive: boolean, fate: Fate): Promise<[string, string][]> {
    const held = await this.#heldAt(path, recursive);
    for (const [at, test] of held) {
      this.holds.delete(at);
      this.fates.set(test, fate);
    }
    return held;
  }

  async #heldAt(path: string, recursive: boolean): Promise<[at: string, test: string][]> {
    for (const test of await this.finder.under(path, recursive)) {
      if (!this.#seen.has(test)) this.#hold(test, test);
      this.#seen.add(test);
    }
    const places = recursive ? this.#placesIn.get(path) ?? [] : [path];
    return [...places].filter((at) => this.holds.has(at)).map((at) => [at, this.holds.get(at)!]);
  }

  #hold(at: string, test: string): void {
    this.holds.set(at, test);
    for (const path of foldersUp(at)) {
      this.#placesIn.set(path, (this.#placesIn.get(path) ?? new Set<string>()).add(at));
    }
  }
}

function isBlank(text: FileText): boolean {
  return text?.trim() === "";
}

function stays(test: string, at: string, finder: TestFinder): boolean {
  const { root } = finder.projectOf(test);
  return at === test || isInside(root, at) && staysATest(relative(root, test), relative(root, at));
}

/** Those of the old and new places that git's ignore rules match. */
async function ignoredAmong(moves: [string, string][], finder: TestFinder): Promise<Set<string>> {
  const project = moves.length && finder.projectOf(moves[0][1]);
  if (!project || !project.gitFolder) return new Set();
  const input = moves.flat().map((at) => isInside(project.root, at) ? `${at}\0` : "").join("");
  const listing = await tryGit(project.root, ["check-ignore", "--no-index", "-z", "--stdin"], {
    input,
  });
  return new Set(listing?.split("\0"));
}
