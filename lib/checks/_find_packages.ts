import type { Project } from "../project/find_project.ts";
import { homeFolder, isInside } from "../system/files.ts";
import { Folder, pathsUp } from "./_folder.ts";
import { isIgnored } from "./_is_ignored.ts";
import type { Ecosystem, Package } from "./ecosystems/_ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems/mod.ts";

const MAX_FOLDERS = 1000;
/** How many levels are searched below the root, and below a folder that is a package. */
const MAX_DEPTH = { root: 4, package: 2 };
/** A manifest in one of these is a sample, a dependency or build output. */
const NOT_PROJECTS = new RegExp(
  "^([._].*|vendor|third[_-]?party|(test[_-]?)?(data|fixtures?)|examples?|samples?|templates?|" +
    "dist|build|out|target|coverage|te?mp|venv|env|site-packages|bower_components)$",
);
/** Inside a package, one of these is a sideline that has its own install. */
const SIDELINES =
  /^(docs?|website|tests?|e2e|bench(es|marks?)?|fuzz|demos?|playground|android|ios)$/;
const MANIFEST = new RegExp(ECOSYSTEMS.map(({ manifest }) => manifest.source).join("|"), "i");

/** The packages at the root, those that their manifests declare, and others nearby. */
export async function findPackages({ root, gitFolder }: Project): Promise<Package[]> {
  const byFolder = new Map<string, Package[]>();
  const around = ({ path }: Folder) => pathsUp(path).flatMap((up) => byFolder.get(up) ?? []);

  function isWorthSearching(folder: Folder): boolean {
    if (NOT_PROJECTS.test(folder.name)) return false;
    const owner = around(folder.parent!).find(({ checks }) => checks.length);
    const depth = pathsUp(folder.path).indexOf(owner?.folder ?? "");
    if (owner && (depth > MAX_DEPTH.package || SIDELINES.test(folder.name))) return false;
    // Another repository is a project of its own, and may not be trusted.
    return depth <= MAX_DEPTH.root && !folder.has(".git");
  }

  function isNew(folder: Folder, { name }: Ecosystem): boolean {
    return !around(folder).some((known) =>
      known.ecosystem === name && (known.folder === folder.path || known.absorbs?.(folder))
    );
  }

  // What lies below the home folder or above it is not one project.
  const limit = !gitFolder && isInside(root, homeFolder()) ? 1 : MAX_FOLDERS;
  for (const folder of new Folder(root).walk(limit, isWorthSearching)) {
    const names = folder.namesLike(MANIFEST);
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
  return [...byFolder.values()].flat();
}
