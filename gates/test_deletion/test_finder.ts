import { dirname, join, relative } from "@std/path";
import { isBuildOutput, isInstalled, isTestFile } from "../../lib/catalog/paths.ts";
import type { Project } from "../../lib/model/project.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { MAX_REPOSITORIES } from "../../lib/shell/limits.ts";
import { walk } from "../../lib/shell/walk.ts";
import { foldersUp, isInside, linkStatOf } from "../../lib/system/files.ts";
import { gitFields } from "../../lib/system/git.ts";

/** Each test, under its own path and under each folder above it. */
type TestsByPath = Map<string, string[]>;

/** Past this many questions, one listing of the whole repository is quicker. */
const MAX_NARROW_LISTINGS = 4;

/** Finds the tests that exist now. In a repository, only tracked ones count. */
export class TestFinder {
  #listings = new Map<string, Promise<TestsByPath>>();
  #projects = new Map<string, Project>();

  /** `own` is the project in which the agent was started, and `cwd` where it works now. */
  constructor(readonly own: Project, readonly cwd: string) {}

  /**
   * The project whose tests a path can hold. Another repository's root counts as a plain entry of
   * its parent, so that a scratch clone or a worktree can be removed whole.
   */
  projectOf(path: string): Project {
    if (isInside(path, this.own.root)) return this.own;
    const parent = dirname(path);
    if (!this.#projects.has(parent)) this.#projects.set(parent, findProject(parent, this.own.root));
    return this.#projects.get(parent)!;
  }

  /** The tests at `path`, or with `recursive` below it, as absolute paths. */
  async under(path: string, recursive: boolean): Promise<string[]> {
    const stat = linkStatOf(path);
    if (!stat || stat.isDirectory && !recursive) return [];
    const { root, gitFolder } = this.projectOf(path);
    const start = isInside(root, path) ? path : root;
    const name = relative(root, start);
    if (!stat.isDirectory && !isTestFile(name)) return [];
    if (!gitFolder) {
      const isScratch = root !== this.own.root && !isInside(this.cwd, path);
      return isScratch ? [] : namedLikeTests(root, start);
    }
    return (await this.#tracked(root, name)).get(start)?.filter(linkStatOf) ?? [];
  }

  #tracked(root: string, name: string): Promise<TestsByPath> {
    const scope = this.#listings.size < MAX_NARROW_LISTINGS ? name : "";
    const key = join(root, scope);
    if (!this.#listings.has(key) && this.#listings.size < MAX_REPOSITORIES) {
      this.#listings.set(key, trackedTests(root, scope || "."));
    }
    return this.#listings.get(key) ?? Promise.resolve(new Map());
  }
}

/** The tests in the index or in HEAD, which a new repository lacks. */
async function trackedTests(root: string, scope: string): Promise<TestsByPath> {
  const list = (...flags: string[]) =>
    gitFields(root, ["ls-files", "-z", ...flags, "--", `:(literal)${scope}`]);
  const names = await list("--with-tree=HEAD").catch(() => list());
  const byPath: TestsByPath = new Map();
  for (const test of new Set(names.filter(isTestFile).map((name) => join(root, name)))) {
    for (const path of foldersUp(test, root)) {
      if (!byPath.get(path)?.push(test)) byPath.set(path, [test]);
    }
  }
  return byPath;
}

function namedLikeTests(root: string, start: string): string[] {
  const tests: string[] = [];
  walk(start, ({ below, isDirectory }) => {
    const name = relative(root, start + below);
    if (isGenerated(isDirectory ? name : dirname(name)) || /\.(pyc|class|log)$/.test(name)) {
      return false;
    }
    if (!isDirectory && isTestFile(name)) tests.push(start + below);
    return true;
  });
  return tests;
}

/** For outside git, where no ignore rule says which files are generated. */
function isGenerated(folder: string): boolean {
  return /(^|\/)\.[^/]/.test(folder) || isBuildOutput(folder) || isInstalled(folder);
}
