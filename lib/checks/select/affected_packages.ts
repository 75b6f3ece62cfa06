import { ecosystemNamed, ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isCodeFile, languageOf } from "../../catalog/languages/mod.ts";
import { isLockFile, isManifest } from "../../catalog/paths.ts";
import type { Unit } from "../../catalog/types.ts";
import type { Check } from "../../model/checks.ts";
import type { Change } from "../../model/turn.ts";
import { Folder, holds, pathsUp } from "../../system/folder.ts";
import { run } from "../../system/run.ts";
import type { Found, FoundPackage } from "../find/found.ts";
import { addDependents, type Affected } from "./dependents.ts";

const ASKING_MS = 10_000;

/** The packages that `changes` can have broken, or else the reason why that is any of them. */
export async function affectedPackages(
  { root, packages, checks }: Found,
  changes: Change[],
): Promise<Affected | string> {
  // A package with a lock file of its own shares its install with no other.
  const installsAlone = (folder: string) =>
    folder !== "" && [...root.at(folder).entries.keys()].some(isLockFile);
  const manifest = changes.find(({ path }) =>
    isManifest(path) && !isCodeFile(path) && !installsAlone(pathsUp(path)[1])
  );
  if (manifest) return `the manifest ${manifest.path} changed`;

  const units: Unit[] = [...packages, ...checks.map(({ folder }) => ({ folder }))];
  const folders = new Set(units.map(({ folder }) => folder));
  const affected: Affected = new Map();
  for (const { path } of changes) {
    const owner = pathsUp(path).find((folder) => folders.has(folder)) ?? "";
    const reached = sharers(packages, owner, path);
    if (!reached) return `the shared file ${path} changed`;
    for (const folder of reached) {
      if (!affected.has(folder)) affected.set(folder, `${path} changed`);
    }
  }
  const parents = new Set(packages.flatMap(({ folder }) => pathsUp(folder).slice(1)));
  const aliases = await Promise.all(
    [...parents].map((path) => aliasesIn(root.at(path), packages)),
  );
  const all = [...units, ...aliases.flat()];
  const isComplete = await addDependents(root.absolute(), all, affected, { sharesDownward: true });
  return isComplete ? affected : "many packages are affected";
}

/** The check, limited to the units that `changes` reach, where its tool can tell them apart. */
export async function narrow(root: Folder, check: Check, changes: Change[]) {
  const top = check.folder;
  const ecosystem = ecosystemNamed(check.ecosystem);
  const isSource = ({ path }: Change) =>
    holds(top, path) && languageOf(path) === ecosystem?.language;
  if (!ecosystem?.units || !changes.every(isSource)) return undefined;
  const units = await ecosystem.units(async (command, more) => {
    const env = { ...ecosystem.env, ...check.env, ...more };
    const signal = AbortSignal.timeout(ASKING_MS);
    const answer = await run(command, { cwd: root.absolute(top), env, signal });
    if (answer.code !== 0 || answer.aborted) throw new Error(answer.stderr);
    return new TextDecoder().decode(answer.stdout);
  }, root.at(top));
  const folders = new Set(units.map(({ folder }) => folder));
  const affected: Affected = new Map();
  for (const { path, status } of changes) {
    const owner = pathsUp(path).find((folder) => folders.has(folder));
    if (owner === undefined || owner === top || status === "deleted") return undefined;
    affected.set(owner, `${path} changed`);
  }
  if (!await addDependents(root.absolute(), units, affected, { top })) return undefined;
  const chosen = units.filter(({ folder }) => affected.has(folder));
  if (chosen.length === units.length) return undefined;
  return { affected, selection: chosen.map(({ select }) => select).join(" ") };
}

/**
 * The folders that a file of `owner` belongs to. Packages can use the files of a folder above them,
 * but not program text in another language. Undefined means every folder.
 */
function sharers(packages: FoundPackage[], owner: string, path: string): string[] | undefined {
  const speaks = ({ ecosystem: { language } }: FoundPackage) =>
    language && language === languageOf(path);
  const below = packages.filter(({ folder }) => holds(owner, folder));
  // A shell script can serve any of them. Other references show in the search for dependents.
  const sharing = isCodeFile(path) && !/\.(ba)?sh$/.test(path) ? below.filter(speaks) : below;
  if (!owner && sharing.length === packages.length) return undefined;
  return [owner, ...sharing.map(({ folder }) => folder)];
}

/** The further names that a folder's path aliases give to packages. */
async function aliasesIn(top: Folder, packages: FoundPackage[]): Promise<Unit[]> {
  const aliases = await Promise.all(ECOSYSTEMS.map((each) => each.aliasesIn?.(top) ?? []));
  return aliases.flat().flatMap(([alias, path]) => {
    const [start] = path.split("*");
    return packages.filter(({ folder }) =>
      folder && (holds(folder, start) || folder.startsWith(start))
    )
      .map(({ folder }) => (
        { folder, name: alias.replace("*", folder.slice(start.length)).replace(/\/$/, "") }
      ));
  });
}
