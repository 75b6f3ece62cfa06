import { join } from "@std/path";
import { orUndefined } from "../../system/files.ts";
import { shellQuote } from "../../system/shell_quote.ts";
import type { Folder } from "../_folder.ts";
import { detected, type Ecosystem, type FoundCheck, KINDS, type Package } from "./_ecosystem.ts";
import { type Fields, fieldsOf, textsOf } from "./_json.ts";
import { chooseScript, packageScripts } from "./_scripts.ts";
import { sideEffectOf } from "./_side_effects.ts";
import { tscCommand } from "./_tsc.ts";
import { fansOut, membersOf, relate, wordsOf } from "./_workspace.ts";

const MANIFEST = "package.json";
const DEPENDENCIES = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];
const MANAGER_FILES = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  bun: ["bun.lock", "bun.lockb"],
  yarn: ["yarn.lock", ".yarnrc.yml"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
  deno: ["deno.lock"],
};
const BUILDS = /\b(build|tsc (-b|--build))(\s|$)/;

type NodePackage = ReturnType<typeof readPackage>;

export const node: Ecosystem = {
  name: "node",
  manifest: /^package\.json$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  async read(folder): Promise<Package[]> {
    const manager = managerOf(folder);
    const root = readPackage(folder, manager, folder);
    const members = (await membersOf(folder, root.manifest))
      .map((member) => readPackage(member, manager, folder));
    for (const check of members.length ? root.checks : []) linkToMembers(root, check, members);

    const declaresTypes = ({ checks }: NodePackage) => checks.some((c) => c.kind === "typecheck");
    const untyped = declaresTypes(root) ? [] : [root, ...members].filter((p) => !declaresTypes(p));
    for (const { place, checks } of untyped) {
      const run = await tscCommand(place, place === folder && members.length > 0);
      if (run) checks.push(detected(place, "typecheck", run, "tsconfig.json"));
    }
    return [root, ...members];
  },
};

function readPackage(place: Folder, manager: string, workspace: Folder) {
  const parsed = parseManifest(place);
  const manifest = parsed ?? {};
  const invoke = (script: string) =>
    manager === "deno"
      ? `deno task ${shellQuote(script)}`
      : `${manager} ${script === "test" && manager !== "bun" ? "" : "run "}${shellQuote(script)}`;
  const texts = Object.entries(fieldsOf(manifest.scripts))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const scripts = packageScripts(new Map(texts), invoke);

  const scriptOf = new Map<FoundCheck, string>();
  for (const kind of KINDS) {
    const { script, ...choice } = chooseScript(scripts, kind, invoke) ?? {};
    if (!script || !("run" in choice) || [...scriptOf.values()].includes(script)) continue;
    // Plug'n'Play has no folder of programs, so only yarn can find them.
    const direct = choice.run && choice.run !== invoke(script) && workspace.has(".pnp.cjs");
    const run = direct ? `yarn exec ${shellQuote(choice.run)}` : choice.run;
    const lock = choice.commands?.some((c) => BUILDS.test(c))
      ? `build ${workspace.path}`
      : undefined;
    scriptOf.set(detected(place, kind, run, MANIFEST, { ...choice, run, lock }), script);
  }
  // The package manager says what is wrong with a manifest that does not parse.
  const checks = parsed
    ? [...scriptOf.keys()]
    : [detected(place, "test", invoke("test"), MANIFEST)];
  return {
    ecosystem: node.name,
    folder: place.path,
    name: textsOf(manifest.name)[0],
    needs: DEPENDENCIES.flatMap((field) => namesIn(fieldsOf(manifest[field]))),
    checks,
    setting: { programFolders: place.lineage.map(({ path }) => join(path, "node_modules/.bin")) },
    place,
    manifest,
    scripts,
    invoke,
    scriptOf,
  };
}

/** Settles who runs what, between a script of a workspace's root and those of its members. */
function linkToMembers(root: NodePackage, whole: FoundCheck, members: NodePackage[]): void {
  const called = (whole.commands ?? []).filter(fansOut).flatMap(wordsOf);
  const parts = new Map<FoundCheck, string>();
  let effect: string | undefined;
  for (const member of members) {
    const reached = member.scripts.names.filter((name) => called.includes(name));
    effect ??= sideEffectOf(reached.flatMap(member.scripts.commandsOf));
    for (const [check, script] of member.scriptOf) {
      if (check.kind === whole.kind) parts.set(check, script);
    }
  }
  relate(root.place, whole, parts);
  if (whole.role === "sum" || !effect) return;
  Object.assign(whole, { run: "", insteadOf: whole.run, skip: `\`${whole.run}\` ${effect}` });
}

function parseManifest(folder: Folder): Fields | undefined {
  return orUndefined(() => fieldsOf(JSON.parse(folder.read(MANIFEST))));
}

/** A dependency can go by an alias, as in `"core": "workspace:@app/core@*"`. */
function namesIn(dependencies: Fields): string[] {
  return Object.entries(dependencies)
    .map(([name, version]) => String(version).match(/^(?:npm|workspace):(.[^@]*)@/)?.[1] ?? name);
}

function managerOf(folder: Folder): string {
  for (const above of folder.lineage) {
    const { packageManager, devEngines } = above.has(MANIFEST) && parseManifest(above) || {};
    const declared = packageManager ??
      fieldsOf([fieldsOf(devEngines).packageManager].flat()[0]).name;
    const named = String(declared).split("@")[0];
    if (Object.hasOwn(MANAGER_FILES, named)) return named;
    const found = Object.entries(MANAGER_FILES).find(([, files]) =>
      files.some((f) => above.has(f))
    );
    if (found) return found[0];
  }
  return "npm";
}
