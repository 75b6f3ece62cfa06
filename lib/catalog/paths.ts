// Which of a project's files are tests, and which are not its own work at all.
// Paths are relative to the root.
import { basename, dirname, join } from "@std/path";
import { exists } from "../system/files.ts";
import { Folder, pathsUp } from "../system/folder.ts";
import { ECOSYSTEMS } from "./ecosystems/mod.ts";
import { isCodeFile, languageOf } from "./languages/mod.ts";

const TEST_FOLDER =
  /(^|\/)([Tt]ests?|[\w.]+\.\w*Tests?|__tests__|__snapshots__|testdata|src\/\w+Test)\//;
/** These names also serve for specifications in prose, so only code in them counts. */
const TEST_CODE_FOLDER = /(^|\/)(specs?|e2e)\//;
const NO_TEST = /(^|\/)((dist|src\/main)\/|\.(gitkeep|keep)$)/;
/** A name that runners pass over: `a.test.js.bak`, `old.off/a.test.js`, `.a.test.js`. */
const SET_ASIDE = /(\.(bak|backup|old|orig|off|skip|disabled|ignored?|tmp)|~)(\/|$)|(^|\/)\./;
const LEFTOVER_FOLDER =
  /(^|\/)(\.?te?mp|logs?|[\w.-]*cache|_*generated_*|_|bin|obj|[\w.-]+\.egg-info|[\w-]+-(results|report|static))\//;
const LEFTOVER_NAME =
  /\.(log|pid|tmp|swp|out|prof|lcov|map|[oad]|so|dylib|dll|exe|wasm|class|jar|py[co]|whl|tgz|(d\.[cm]?ts|min\.\w+|gen\.\w+))$/;
const SECRET_FILE =
  /^\.env(rc|\..+)?$|\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)$|^(id_(rsa|ecdsa|ed25519)|\.(netrc|npmrc|pypirc|dev\.vars)|(secrets?|credentials|service.?account[\w-]*)(\.(json|ya?ml|toml))?)$/i;
const MAX_SEARCHED_FOLDERS = 300;

const fromAll = (field: "installs" | "outputs" | "lockFiles" | "programFolders") =>
  ECOSYSTEMS.flatMap((ecosystem) => ecosystem[field] ?? []);

const INSTALLS = new Set(fromAll("installs"));
const OUTPUTS = new Set([
  "dist",
  "build",
  "_build",
  "_site",
  "out",
  "coverage",
  ...fromAll("outputs"),
]);
/** What an ecosystem's tools build afresh from the sources on each run. */
const TOOLS_OWN = new Set(fromAll("outputs"));
const BY_PRODUCT =
  /\.(log|pid|swp|lock)$|(^|\/)(logs?|te?mp|coverage|\.(?!env)[\w-]*cache|\.(idea|vscode|claude|cursor|gate|git))(\/|$)/;
const LOCK_FILES = new Set(fromAll("lockFiles"));
/** Where a project keeps its own programs, from a package's folder. */
export const PROGRAM_FOLDERS = fromAll("programFolders");

/** Whether it is, or lies in, a folder of installed packages. */
export function isInstalled(path: string): boolean {
  return path.split("/").some((name) => INSTALLS.has(name));
}

export function isInstallIndex(path: string): boolean {
  return ECOSYSTEMS.some(({ installIndexes }) => installIndexes?.test(path));
}

/** An ignored path that no check reads: a log, an editor's settings, or what a tool keeps for itself. */
export function isByProduct(path: string): boolean {
  return BY_PRODUCT.test(path) || isCache(`${path}/`) || isCache(path) ||
    path.split("/").some((name) => TOOLS_OWN.has(name));
}

/** Installed, a cache, or a copy of someone else's code that the project has committed. */
export function isForeign(path: string): boolean {
  return isInstalled(path) || isCache(`${path}/`) || isCache(path) ||
    path.split("/").includes("vendor");
}

/** Whether it is, or lies in, a folder with a name that builds use. A tracked one may be source. */
export function isBuildOutput(path: string): boolean {
  return path.split("/").some((name) => OUTPUTS.has(name));
}

/** What running a tool leaves behind, even where nobody told git to ignore it. */
export function isCache(path: string): boolean {
  return path.endsWith(".DS_Store") || ECOSYSTEMS.some(({ caches }) => caches?.test(path));
}

/** A log, a temporary file, or what a compiler or packer makes. It counts only where git ignores it. */
export function isLeftover(path: string): boolean {
  return LEFTOVER_FOLDER.test(path) || LEFTOVER_NAME.test(path) || isLockFile(path);
}

/** Keys and local settings, as `.env` is and `.env.example` is not. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(basename(path)) &&
    !/example|sample|template|\.dist$/.test(basename(path));
}

/** What no build makes again, wherever it lies: secrets and databases. */
export function isLocalData(path: string): boolean {
  return isSecretFile(path) || /\.(db|sqlite3?|duckdb)(-\w+)?$/.test(path);
}

export function isLockFile(path: string): boolean {
  return LOCK_FILES.has(basename(path)) || /(\.lock|[-.]lock\.(json|ya?ml|hcl))$/.test(path);
}

export function isManifest(path: string): boolean {
  return ECOSYSTEMS.some(({ manifests }) => manifests.test(basename(path)));
}

/** Whether a folder can hold the project's own source. */
export function isSourceFolder(folder: Folder): boolean {
  const { name } = folder;
  return name[0] !== "." && !isForeign(name) && !isBuildOutput(name);
}

/** A test, or a helper or fixture in a folder of tests. */
export function isTestFile(path: string): boolean {
  if (NO_TEST.test(path) || isForeign(path)) return false;
  return TEST_FOLDER.test(path) || hasTestName(path) ||
    TEST_CODE_FOLDER.test(path) && isCodeFile(path);
}

export function hasTestName(path: string): boolean {
  return languageOf(path)?.testPaths?.test(path) ?? false;
}

/** What a test and its subject share: `cart` for `test_cart.py`, `CartTest.java` and `cart.ts`. */
export function subjectNameOf(path: string): string {
  const [name] = basename(path).split(".");
  const isIndex = /^(index|mod|__init__)$/.test(name) && path.includes("/") &&
    !TEST_FOLDER.test(path);
  return (isIndex ? basename(dirname(path)) : name)
    .replace(/^test[-_]|[-_](tests?|spec)$|(?<=[a-z\d])(Tests?|Spec|IT)$/, "").replace(/[-_]/g, "")
    .toLowerCase();
}

/** Whether a test file that is moved is still found where it ends up. */
export function staysATest(from: string, to: string): boolean {
  const isFixture = !isCodeFile(from) && TEST_CODE_FOLDER.test(to) && !isForeign(to);
  if (!isTestFile(to) && !isFixture || SET_ASIDE.test(to) && !SET_ASIDE.test(from)) return false;
  if (hasTestName(from)) return hasTestName(to) || !!languageOf(to)?.runByFolder?.test(to);
  return isCodeFile(to) || !isCodeFile(from);
}

/**
 * The path from `folder` of the nearest source file that `accepts` takes, outside the folders that
 * are `foreign`. A tree too large to search may hold one, so that gives `folder`'s own ".".
 */
export function findFile(
  folder: Folder,
  accepts: (path: string) => boolean,
  foreign = (_below: Folder) => false,
): string | undefined {
  let seen = 0;
  for (const below of folder.walk(MAX_SEARCHED_FOLDERS, (f) => isSourceFolder(f) && !foreign(f))) {
    const found = [...below.entries.values()].filter(({ isDirectory }) => !isDirectory)
      .map(({ name }) => join(below.pathFrom(folder), name)).find((path) => accepts(path));
    if (found) return found;
    seen++;
  }
  return seen === MAX_SEARCHED_FOLDERS ? "." : undefined;
}

/** Whether a folder of the project at `root` is an install, by its name or by its programs. */
export function isInstallFolder(root: string, path: string): boolean {
  return isInstalled(basename(path)) || hasPrograms(root, path);
}

/** Gives a function that finds the install which holds a file, for one that git was not told to ignore. */
export function installFinder(root: string): (path: string) => string | undefined {
  const known = new Map<string, boolean>();
  return (path) =>
    isInstalled(path)
      ? pathsUp(dirname(path)).findLast((folder) =>
        known.get(folder) ?? known.set(folder, hasPrograms(root, folder)).get(folder)
      )
      : undefined;
}

function hasPrograms(root: string, folder: string): boolean {
  return PROGRAM_FOLDERS.some((programs) =>
    programs.startsWith(`${basename(folder)}/`) && exists(join(root, dirname(folder), programs))
  );
}
