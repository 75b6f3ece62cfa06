import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isSourceFolder } from "../../catalog/paths.ts";
import { TOOLS } from "../../catalog/tools/mod.ts";
import type { Ecosystem, Package, Storage } from "../../catalog/types.ts";
import { CHECK_KINDS, type CheckKind } from "../../model/checks.ts";
import type { Project } from "../../model/project.ts";
import { projectStatePath } from "../../state/records.ts";
import { homeFolder, isInside } from "../../system/files.ts";
import { Folder, isIgnored } from "../../system/folder.ts";
import { chooseScripts, detected, unfit } from "./choose_scripts.ts";
import type { FoundPackage } from "./found.ts";
import { relateToMembers } from "./workspace_root.ts";

const MAX_FOLDERS = 2000;
/** The search ends once it has seen this many names in folders that are no package. */
const MAX_ENTRIES = 5000;
/** How many levels are searched below the root, and below a folder that is a package. */
const MAX_DEPTH = { root: 4, package: 2 };
/** A manifest in one of these is a sample or someone else's. */
const NOT_PROJECTS =
  /^(_.*|third[_-]?party|test[_-]?data|(test[_-]?)?fixtures?|examples?|samples?|templates?|te?mp|env)$/i;
/** Inside a package, one of these is a sideline that has its own install. */
const SIDELINES =
  /^(docs?|website|(.*[-_])?tests?|e2e|bench(es|marks?)?|fuzz|demos?|playground|android|ios)$/i;
const MANIFEST = new RegExp(ECOSYSTEMS.map(({ manifests }) => manifests.source).join("|"), "i");

/** The packages at the root, those that their manifests declare, and others nearby. */
export async function findPackages(project: Project, root: Folder): Promise<FoundPackage[]> {
  const byFolder = new Map<Folder, FoundPackage[]>();
  const around = ({ lineage }: Folder) => lineage.flatMap((above) => byFolder.get(above) ?? []);
  const storage: Storage = (...parts) => projectStatePath(project.root, ...parts);

  function isWorthSearching(folder: Folder): boolean {
    if (!isSourceFolder(folder) || NOT_PROJECTS.test(folder.name)) return false;
    const owner = around(folder.parent!).find(({ checks }) => checks.length);
    const depth = folder.lineage.indexOf(owner?.place ?? root);
    if (owner && (depth > MAX_DEPTH.package || SIDELINES.test(folder.name))) return false;
    return depth <= MAX_DEPTH.root;
  }

  function isNew(folder: Folder, ecosystem: Ecosystem): boolean {
    return !around(folder).some((known) =>
      known.ecosystem === ecosystem &&
      (known.place === folder || known.checks.length > 0 && known.absorbs?.(folder))
    );
  }

  // What lies below the home folder or above it is not one project.
  const limit = !project.gitFolder && isInside(project.root, homeFolder()) ? 1 : MAX_FOLDERS;
  let entries = 0;
  for (const folder of root.walk(limit, isWorthSearching)) {
    if (entries > MAX_ENTRIES) break;
    const names = folder.namesLike(MANIFEST);
    if (!names.length && folder !== root) {
      entries += folder.entries.size;
      continue;
    }
    const present = ECOSYSTEMS.filter((ecosystem) =>
      (names.some((name) => ecosystem.manifests.test(name)) ||
        folder === root && ecosystem.isLoose?.(folder)) && isNew(folder, ecosystem)
    );
    if (!present.length || await isIgnored(folder)) continue;
    for (const ecosystem of present) {
      const read = await ecosystem.read(folder, storage);
      for (const found of read ? withChecks(read, ecosystem) : []) {
        byFolder.set(found.place, [...byFolder.get(found.place) ?? [], found]);
      }
    }
  }
  return [...byFolder.values()].flat()
    .filter(({ ecosystem, checks }) => ecosystem.language || checks.length);
}

/** A package and its members, each with its scripts' checks and those of the tools that it uses. */
function withChecks(top: Package, ecosystem: Ecosystem): FoundPackage[] {
  const [root, ...members] = [top, ...top.members ?? []].map((each): FoundPackage => {
    const byScript = chooseScripts(each);
    return {
      ...each,
      folder: each.place.path,
      ecosystem,
      byScript,
      checks: [...byScript.values()],
    };
  });
  if (members.length) root.checks.forEach((check) => relateToMembers(root, check, members));

  const tools = TOOLS.filter(({ detect }) => detect?.in === ecosystem);
  for (const found of [root, ...members]) {
    const { place, checks, launch = String } = found;
    const scripted = [...root.byScript.values(), ...checks].map(({ kind }) => kind);
    for (const { kind, detect, isFallback, effect, unless } of tools) {
      const isWanted = (wanted: CheckKind) =>
        wanted === kind && !scripted.includes(kind) &&
        !(isFallback && checks.some((check) => check.kind === kind));
      const wanted = CHECK_KINDS.find(isWanted);
      const detection = wanted && detect!.check(found);
      if (!detection) continue;
      const check = detected(place, wanted, { ...detection, run: launch(detection.run) });
      const hasEffect = effect && !unless;
      checks.push({ ...check, ...hasEffect && unfit(check.run, effect) });
    }
  }
  return [root, ...members];
}
