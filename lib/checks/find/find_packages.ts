import type { Project } from "../../model/project.ts";
import { homeFolder, isInside } from "../../system/files.ts";
import { pathsUp } from "../../system/folder.ts";
import { Folder } from "../_folder.ts";
import { isIgnored } from "../_is_ignored.ts";
import type { Ecosystem, Package } from "../ecosystems/_ecosystem.ts";
import { ECOSYSTEMS } from "../ecosystems/mod.ts";

const MAX_FOLDERS = 2000;
/** The search ends once it has seen this many names in folders that are no package. */
const MAX_ENTRIES = 5000;
/** How many levels are searched below the root, and below a folder that is a package. */
const MAX_DEPTH = { root: 4, package: 2 };
/** A manifest in one of these is a sample, a dependency or build output. */
const NOT_PROJECTS = new RegExp(
  "^([._].*|vendor|third[_-]?party|test[_-]?data|(test[_-]?)?fixtures?|examples?|samples?|templates?|" +
    "dist|build|out|target|coverage|te?mp|venv|env|site-packages|bower_components)$",
);
/** Inside a package, one of these is a sideline that has its own install. */
const SIDELINES =
  /^(docs?|website|tests?|e2e|bench(es|marks?)?|fuzz|demos?|playground|android|ios)$/;
const MANIFEST = new RegExp(ECOSYSTEMS.map(({ manifest }) => manifest.source).join("|"), "i");

const lastFound = new WeakMap<Project, Package[]>();

/** What the last search of this project found, so that a stop searches once. */
export async function knownPackages(project: Project): Promise<Package[]> {
  return lastFound.get(project) ?? await findPackages(project);
}

/** The packages at the root, those that their manifests declare, and others nearby. */
export async function findPackages(project: Project): Promise<Package[]> {
  const { root, gitFolder } = project;
  const byFolder = new Map<string, Package[]>();
  const around = ({ path }: Folder) => pathsUp(path).flatMap((up) => byFolder.get(up) ?? []);

  function isWorthSearching(folder: Folder): boolean {
    if (NOT_PROJECTS.test(folder.name)) return false;
    const owner = around(folder.parent!).find(({ checks }) => checks.length);
    const depth = pathsUp(folder.path).indexOf(owner?.folder ?? "");
    if (owner && (depth > MAX_DEPTH.package || SIDELINES.test(folder.name))) return false;
    return depth <= MAX_DEPTH.root;
  }

  function isNew(folder: Folder, { name }: Ecosystem): boolean {
    return !around(folder).some((known) =>
      known.ecosystem === name && (known.folder === folder.path || known.absorbs?.(folder))
    );
  }

  // What lies below the home folder or above it is not one project.
  const limit = !gitFolder && isInside(root, homeFolder()) ? 1 : MAX_FOLDERS;
  let entries = 0;
  for (const folder of new Folder(root).walk(limit, isWorthSearching)) {
    if (entries > MAX_ENTRIES) break;
    const names = folder.namesLike(MANIFEST);
    if (!names.length && folder.parent) {
      entries += folder.entries.length;
      continue;
    }
    const present = ECOSYSTEMS.filter((ecosystem) =>
      (names.some((name) => ecosystem.manifest.test(name)) ||
        !folder.parent && ecosystem.isLoose?.(folder)) && isNew(folder, ecosystem)
    );
    if (!present.length || await isIgnored(folder)) continue;
    for (const ecosystem of present) {
      for (const found of await ecosystem.read(folder)) {
        byFolder.set(found.folder, [...byFolder.get(found.folder) ?? [], found]);
      }
    }
  }
  const packages = [...byFolder.values()].flat();
  lastFound.set(project, packages);
  return packages;
}
