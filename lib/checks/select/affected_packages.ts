import { basename, join } from "@std/path";
import type { Project } from "../../model/project.ts";
import type { Change } from "../../model/turn.ts";
import { holds, pathsUp } from "../../system/folder.ts";
import { fieldsOf, textsOf } from "../../text/fields.ts";
import { Folder } from "../_folder.ts";
import type { FoundCheck, Package, Unit } from "../ecosystems/_ecosystem.ts";
import { parseJsonc } from "../ecosystems/_json.ts";
import { ecosystemNamed, ECOSYSTEMS } from "../ecosystems/mod.ts";
import { knownPackages } from "../find/find_packages.ts";
import { addDependents, type Affected } from "./dependents.ts";

/** The packages that `changes` can have broken, or else the reason why that is any of them. */
export async function reachOf(
  project: Project,
  checks: FoundCheck[],
  changes: Change[],
): Promise<Affected | string> {
  const manifest = changes.find(({ path }) => isManifest(path));
  if (manifest) return `the manifest ${manifest.path} changed`;

  const packages = await knownPackages(project);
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
    [...parents].map((path) => aliasesIn(new Folder(project.root, path), packages)),
  );
  const all = [...units, ...aliases.flat()];
  const isComplete = await addDependents(project.root, all, affected, { sharesDownward: true });
  return isComplete ? affected : "many packages are affected";
}

/** The check, limited to the units that `changes` reach, where its tool can tell them apart. */
export async function narrow(root: string, check: FoundCheck, changes: Change[]) {
  const { folder: top, ecosystem } = check;
  const { sources, units: unitsOf } = ecosystemNamed(ecosystem) ?? {};
  if (!changes.every(({ path }) => holds(top, path) && sources?.test(path))) return undefined;
  const units = await unitsOf?.(root, check) ?? [];
  const folders = new Set(units.map(({ folder }) => folder));
  const affected: Affected = new Map();
  for (const { path, status } of changes) {
    const owner = pathsUp(path).find((folder) => folders.has(folder));
    if (owner === undefined || owner === top || status === "deleted") return undefined;
    affected.set(owner, `${path} changed`);
  }
  if (!await addDependents(root, units, affected, { top })) return undefined;
  const chosen = units.filter(({ folder }) => affected.has(folder));
  if (chosen.length === units.length) return undefined;
  return { affected, selection: chosen.map(({ select }) => select).join(" ") };
}

function isManifest(path: string): boolean {
  return ECOSYSTEMS.some(({ manifest }) => manifest.test(basename(path))) && !path.endsWith(".py");
}

/**
 * The folders that a file of `owner` belongs to. Packages can use the files of a folder above them,
 * but not program text in another language. Undefined means every folder.
 */
function sharers(packages: Package[], owner: string, path: string): string[] | undefined {
  const speaks = ({ ecosystem }: Package) => ecosystemNamed(ecosystem)?.sources?.test(path);
  const below = packages.filter(({ folder }) => holds(owner, folder));
  const isOwnCode = below.some((known) => known.folder === owner && speaks(known));
  const sharing = isOwnCode ? below.filter(speaks) : below;
  if (!owner && sharing.length === packages.length) return undefined;
  return [owner, ...sharing.map(({ folder }) => folder)];
}

/** The further names that a folder's TypeScript path aliases give to packages. */
async function aliasesIn(top: Folder, packages: Package[]): Promise<Unit[]> {
  const texts = top.namesLike(/^[jt]sconfig.*\.json$/).map((file) => top.read(file));
  const configs = await Promise.all(
    texts.filter((text) => text.includes('"paths"')).map(parseJsonc),
  );
  return configs.flatMap((config) => {
    const { paths, baseUrl } = fieldsOf(config?.compilerOptions);
    return Object.entries(fieldsOf(paths)).flatMap(([alias, targets]) =>
      textsOf(targets).flatMap((target) => {
        const [start] = join(top.path, ...textsOf(baseUrl), target).split("*");
        return packages.flatMap(({ folder }) => {
          if (!folder || !holds(folder, start) && !folder.startsWith(start)) return [];
          const name = alias.replace("*", folder.slice(start.length)).replace(/\/$/, "");
          return [{ folder, name }];
        });
      })
    );
  });
}
