import { join } from "@std/path";
import { orUndefined } from "../../system/files.ts";
import { type Fields, fieldsOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { findFile } from "../_find_file.ts";
import type { Folder } from "../_folder.ts";
import { detected, type Ecosystem, type FoundCheck, KINDS, type Package } from "./_ecosystem.ts";
import { membersOf } from "./_members_of.ts";
import { packageScripts } from "./_package_scripts.ts";
import { type Member, relateToMembers } from "./_root_script.ts";
import { chooseScripts } from "./_scripts.ts";
import { sideEffectOf } from "./_side_effects.ts";
import { tscCommand } from "./_tsc.ts";

const MANIFEST = "package.json";
const MANAGER_FILES = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  bun: ["bun.lock", "bun.lockb"],
  yarn: ["yarn.lock", ".yarnrc.yml"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
  deno: ["deno.lock"],
};
const BUN_TEST = /[._](test|spec)\.[jt]sx?$/;
const BUILDS = /\b(build|tsc (-b|--build))(\s|$)/;

export const node: Ecosystem = {
  name: "node",
  manifest: /^package\.json$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  async read(folder) {
    const manager = managerOf(folder);
    const root = readPackage(folder, manager, folder);
    const members = (await membersOf(folder, parseManifest(folder) ?? {}))
      .map((member) => readPackage(member, manager, folder));
    if (members.length) root.checks.forEach((check) => relateToMembers(root, check, members));

    const isUntested = [root, ...members].every(({ checks }) =>
      checks.every((c) => c.kind !== "test")
    );
    if (manager === "bun" && isUntested && findFile(folder, (path) => BUN_TEST.test(path))) {
      root.checks.push(detected(folder, "test", "bun test", "its test files"));
    }

    const declaresTypes = ({ checks }: Package) => checks.some((c) => c.kind === "typecheck");
    const untyped = declaresTypes(root) ? [] : [root, ...members].filter((p) => !declaresTypes(p));
    for (const { place, checks } of untyped) {
      const run = await tscCommand(place, place === folder && members.length > 0);
      if (run) checks.push(detected(place, "typecheck", run, "tsconfig.json"));
    }
    return [root, ...members];
  },
};

function readPackage(place: Folder, manager: string, workspace: Folder): Package & Member {
  const manifest = parseManifest(place);
  const invoke = (script: string) => scriptCall(manager, script);
  const texts = Object.entries(fieldsOf(manifest?.scripts))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const scripts = packageScripts(new Map(texts), invoke);

  const scriptOf = new Map<FoundCheck, string>();
  for (const [script, check] of chooseScripts(place, MANIFEST, scripts)) {
    // Plug'n'Play has no folder of programs, so only yarn can find them.
    const needsYarn = check.run && check.run !== invoke(script) && workspace.has(".pnp.cjs");
    if (needsYarn) check.run = `yarn exec ${shellQuote(check.run)}`;
    if (check.commands?.some((command) => BUILDS.test(command))) {
      check.lock = `build ${workspace.path}`;
    }
    scriptOf.set(check, script);
  }
  return {
    ecosystem: node.name,
    folder: place.path,
    name: textsOf(manifest?.name)[0],
    needs: dependenciesIn(manifest ?? {}),
    checks: manifest ? [...scriptOf.keys()] : checksOfUnparsed(place, manager),
    programFolders: place.lineage.map(({ path }) => join(path, "node_modules/.bin")),
    // A manifest inside a member that the workspace does not list is a template or a fixture.
    absorbs: () => place !== workspace,
    place,
    scripts,
    scriptOf,
  };
}

/** The package manager says what is wrong with the manifest or, as bun does, reads it anyway. */
function checksOfUnparsed(place: Folder, manager: string): FoundCheck[] {
  const named = KINDS.filter((kind) => {
    const line = place.read(MANIFEST).match(`"${kind}".*`);
    return line && !sideEffectOf(line);
  });
  return (named.length ? named : KINDS.slice(0, 1))
    .map((kind) => detected(place, kind, scriptCall(manager, kind), MANIFEST));
}

/** `bun test` is bun's own test runner, and not the script. */
function scriptCall(manager: string, script: string): string {
  if (script === "test" && !["bun", "deno"].includes(manager)) return `${manager} test`;
  return `${manager} ${manager === "deno" ? "task" : "run"} ${shellQuote(script)}`;
}

function parseManifest(folder: Folder): Fields | undefined {
  return orUndefined(() => fieldsOf(JSON.parse(folder.read(MANIFEST))));
}

/** Of every kind. One can go by an alias, as in `"core": "workspace:@app/core@*"`. */
function dependenciesIn(manifest: Fields): string[] {
  return Object.keys(manifest).filter((field) => /dependencies$/i.test(field))
    .flatMap((field) => Object.entries(fieldsOf(manifest[field])))
    .map(([name, range]) => textsOf(range)[0]?.match(/^(?:npm|workspace):(.[^@]*)@/)?.[1] ?? name);
}

function managerOf(folder: Folder): string {
  for (const above of folder.lineage) {
    const { packageManager, devEngines } = above.has(MANIFEST) && parseManifest(above) || {};
    const engine = fieldsOf([fieldsOf(devEngines).packageManager].flat()[0]);
    const named = textsOf(packageManager ?? engine.name)[0]?.split("@")[0];
    if (Object.hasOwn(MANAGER_FILES, named)) return named;
    for (const [manager, files] of Object.entries(MANAGER_FILES)) {
      if (files.some((file) => above.has(file))) return manager;
    }
  }
  return "npm";
}
