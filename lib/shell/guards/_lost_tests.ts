import { basename, join, relative } from "@std/path";
import { MAX_FILE_BYTES } from "../../limits.ts";
import { staysATest } from "../../project/file_kinds.ts";
import { isInside, linkStatOf, readText, realPath } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import type { KnownEffect } from "./_effects_of.ts";
import type { TestFinder } from "./_test_finder.ts";

export type Fate = "delete" | "empty" | "move";

/**
 * Plays the effects through, and gives the tests that are gone at the end. So a test that is put
 * back, written anew or copied to another test's name is not lost.
 */
export async function lostTests(effects: KnownEffect[], finder: TestFinder) {
  /** The last thing that happened to each test, by the path that it has now. */
  const fates = new Map<string, Fate>();
  /** Which test each path would hold. */
  const holds = new Map<string, string>();
  const seen = new Set<string>();
  const madeFolders = new Set<string>();

  async function heldAt(path: string, recursive: boolean): Promise<[string, string][]> {
    for (const test of await finder.under(path, recursive)) {
      if (!seen.has(test)) holds.set(test, test);
      seen.add(test);
    }
    if (holds.has(path)) return [[path, holds.get(path)!]];
    return recursive && !linkStatOf(path)?.isFile
      ? [...holds].filter(([at]) => isInside(path, at))
      : [];
  }
  async function take(path: string, recursive: boolean, fate: Fate) {
    const held = await heldAt(path, recursive);
    for (const [at, test] of held) {
      holds.delete(at);
      fates.set(test, fate);
    }
    return held;
  }
  const landing = (from: string, to: string) => madeFolders.has(to) ? join(to, basename(from)) : to;
  const takesAway = effects.some(({ kind }) => kind === "remove" || kind === "move");

  for (const effect of effects) {
    const { path } = effect;
    if (effect.kind === "remove") await take(path, effect.recursive, "delete");
    else if (effect.kind === "touch") effect.folder && madeFolders.add(path);
    else if (effect.kind === "restore") {
      for (const test of seen) if (isInside(path, test)) holds.set(test, test);
    } else if (effect.kind === "move") {
      if (isInside(path, finder.own.root)) continue;
      const moved = await take(path, true, "move");
      // Where the new place cannot be known, the guard has no opinion.
      if (!effect.to) moved.forEach(([, test]) => fates.delete(test));
      else {
        const to = landing(path, effect.to);
        if (moved.length) await take(to, false, "delete");
        else if (seen.has(to)) holds.set(to, to);
        for (const [at, test] of moved) holds.set(to + at.slice(path.length), test);
      }
    } else if (isBlank(effect.content)) {
      if (!effect.append && !isBlank(readText(path, MAX_FILE_BYTES))) {
        await take(path, false, "empty");
      }
    } else {
      const from = takesAway && effect.copyOf && realPath(effect.copyOf);
      if (seen.has(path)) holds.set(path, path);
      else if (from) {
        for (const [at, test] of await heldAt(from, true)) {
          holds.set(landing(from, path) + at.slice(from.length), test);
        }
      }
    }
  }

  const kept = [...holds].filter(([at, test]) => fates.has(test) && stays(test, at, finder));
  const ignored = await ignoredAmong(kept.filter(([at, test]) => at !== test), finder);
  for (const [at, test] of kept) if (!ignored.has(at)) fates.delete(test);
  return fates;
}

function isBlank(text: string | undefined): boolean {
  return text?.trim() === "";
}

function stays(test: string, at: string, finder: TestFinder): boolean {
  const { root } = finder.projectOf(test);
  return at === test || isInside(root, at) && staysATest(relative(root, test), relative(root, at));
}

/** The new places that git would leave out of the next commit. */
async function ignoredAmong(moves: [string, string][], finder: TestFinder): Promise<Set<string>> {
  const project = moves.length && finder.projectOf(moves[0][1]);
  if (!project || !project.gitFolder) return new Set();
  const input = moves.map(([at]) => isInside(project.root, at) ? `${at}\0` : "").join("");
  const listing = await tryGit(project.root, ["check-ignore", "-z", "--stdin"], { input });
  return new Set(listing?.split("\0"));
}
