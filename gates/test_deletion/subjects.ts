// A test may go when the code that it tests does, or when it lives on under another name.
import { basename, dirname, extname, join, relative } from "@std/path";
import { isCodeFile, languageOf } from "../../lib/catalog/languages/mod.ts";
import { isTestFile, staysATest, subjectNameOf } from "../../lib/catalog/paths.ts";
import { MAX_FILE_BYTES } from "../../lib/model/limits.ts";
import type { Project } from "../../lib/model/project.ts";
import type { KnownEffect } from "../../lib/shell/effects_of.ts";
import { exists, isInside, readText } from "../../lib/system/files.ts";
import { gitFields } from "../../lib/system/git.ts";
import { holds, pathsUp } from "../../lib/system/folder.ts";
import { testOfSnapshot } from "../../lib/catalog/test_idioms.ts";

const MAX_SEARCHED_NAMES = 5;
const MAX_NEW_TESTS = 50;
const MIN_KEPT_SHARE = 0.8;

/** Those of a project's deleted `tests` whose subject the effects delete too, or is gone already. */
export async function goneWithSubject(tests: string[], effects: KnownEffect[], { root }: Project) {
  if (effects.some(({ kind, path }) => kind === "remove" && isInside(path, root))) return [];
  const tracked = await gitFields(root, ["ls-files", "-z", "--with-tree=HEAD"]).catch(() => []);
  const sources = tracked.filter((path) => isCodeFile(path) && !isTestFile(path));
  // A script without an extension may be in any language, and be tested in any.
  const scripts = tracked.filter((path) => !extname(path) && !isTestFile(path));
  const [byName, scriptsByName] = [sources, scripts].map((all) => Map.groupBy(all, subjectNameOf));

  function isGone(path: string): boolean {
    const file = join(root, path);
    const last = effects.findLast((effect) =>
      isInside(effect.path, file) && (effect.path === file || effect.kind !== "touch")
    );
    return last
      ? last.kind === "remove" && (last.path === file || !!last.recursive)
      : !exists(file);
  }

  function hasLostSubject(test: string): boolean {
    const name = subjectNameOf(test);
    const alike = byName.get(name)?.filter((path) => languageOf(path) === languageOf(test));
    const named = alike?.length ? alike : scriptsByName.get(name) ?? [];
    const folders = new Set(dirname(test).split("/"));
    const nearness = (path: string) =>
      dirname(path).split("/").reduce((sum, name) => sum + (folders.has(name) ? 1 : -0.01), 0);
    const nearest = Math.max(...named.map(nearness));
    if (named.length) return named.filter((path) => nearness(path) === nearest).every(isGone);
    // Helpers and fixtures go with the package that they lie in, unless that is most of the project.
    const home = pathsUp(dirname(test)).find((folder) => !isTestFile(`${folder}/a`))!;
    const own = home.includes("/") ? sources.filter((path) => holds(home, path)) : [];
    return own.length > 0 && own.every(isGone);
  }
  const data = tests.filter((test) => !isCodeFile(test));
  const unused = data.length <= MAX_SEARCHED_NAMES ? await noLongerNamed(data, root) : [];
  return tests.filter((test) =>
    unused.includes(test) ||
    hasLostSubject(testOfSnapshot(relative(root, test)) ?? relative(root, test))
  );
}

/** A fixture or golden file may follow the test that named it in the last commit. */
async function noLongerNamed(files: string[], root: string): Promise<string[]> {
  async function isNamedIn(file: string, ...where: string[]): Promise<boolean> {
    const search = ["grep", "-lzIwF", "-e", basename(file, extname(file)), ...where];
    return (await gitFields(root, search).catch(() => [])).some(isCodeFile);
  }
  const unused = await Promise.all(
    files.map(async (file) =>
      !await isNamedIn(file, "--untracked") && await isNamedIn(file, "HEAD") ? [file] : []
    ),
  );
  return unused.flat();
}

/** Those of the deleted `tests` whose lines are in new test files, as after a rename or a split. */
export async function writtenAnew(tests: string[], effects: KnownEffect[], { root }: Project) {
  const listings = [["ls-files", "-zo", "--exclude-standard"], [
    "diff",
    "-z",
    "--cached",
    "--name-only",
    "--no-renames",
    "--diff-filter=A",
  ]];
  const added = await Promise.all(listings.map((args) => gitFields(root, args).catch(() => [])));
  const staying = added.flat().filter((path) =>
    isTestFile(path) && !effects.some((effect) => isInside(effect.path, join(root, path)))
  ).slice(0, MAX_NEW_TESTS);
  const linesOf = (file: string): string[] =>
    readText(file, MAX_FILE_BYTES)?.match(/\w.*\w/g) ?? [];
  return tests.filter(isCodeFile).filter((test) => {
    const heirs = staying.filter((path) => staysATest(relative(root, test), path));
    const kept = new Set(heirs.flatMap((path) => linesOf(join(root, path))));
    const lines = kept.size ? linesOf(test) : [];
    return lines.filter((line) => kept.has(line)).length > lines.length * MIN_KEPT_SHARE;
  });
}
