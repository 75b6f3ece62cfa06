import { extname, join } from "@std/path";
import { orUndefined } from "../../system/files.ts";
import { Folder, pathsUp } from "../../system/folder.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import { type Fields, fieldsOf, lookUp, textOf, textsOf } from "../../text/fields.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { loadYaml, parseYaml } from "../../text/yaml.ts";
import { javascript } from "../languages/javascript.ts";
import type { Copy, Ecosystem, Package } from "../types.ts";
import { lockChecks } from "./_lock_files.ts";

export const PACKAGE_JSON = "package.json";
const MAX_MEMBER_FOLDERS = 5000;
/** The files that show which manager a project uses. The first of each is its lock file. */
const MANAGER_FILES = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  bun: ["bun.lock", "bun.lockb"],
  yarn: ["yarn.lock", ".yarnrc.yml"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
  deno: ["deno.lock"],
};
const LOCK_CHECKS = {
  "pnpm-lock.yaml": "pnpm install --frozen-lockfile --lockfile-only --offline --ignore-scripts",
  "package-lock.json": "npm ls --package-lock-only",
};

export const node: Ecosystem = {
  name: "node",
  manifests: /^package\.json$/,
  language: javascript,
  runtime: "node",
  lockFiles: ["bun.lockb", "npm-shrinkwrap.json"],
  installs: ["node_modules", "bower_components"],
  installIndexes: /node_modules\/(@[^/]+|\.bin)$/,
  installCommand: (folder) => `${managerOf(folder)} install`,
  missingPackage:
    /(?:Cannot find (?:module|package)|Failed to resolve import) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)/,
  buildCommand(folder, name) {
    const range = folder.lineage.map((above) => rangeOf(above, name)).find(Boolean);
    const isLinked = folder.lineage.some((above) => above.has(`node_modules/${name}`));
    const top = folder.lineage.findLast((above) => scriptsOf(above).has("build"));
    return top && isLinked && /^(workspace:|\*$)/.test(range ?? "")
      ? scriptCall(managerOf(top), "build")
      : undefined;
  },
  entriesOf(folder) {
    const { exports, main, module, types } = manifestOf(folder);
    const pathsIn = (value: unknown): string[] =>
      typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(pathsIn);
    return pathsIn([exports ?? [main, module], types]).filter((path) =>
      javascript.extensions.includes(extname(path))
    );
  },
  programFolders: ["node_modules/.bin"],
  installMarkers: [
    ...[".bin", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml", "*"]
      .map((name) => `node_modules/${name}`),
    ".yarn/install-state.gz",
  ],
  outputs: [".next", ".nuxt", ".output", ".svelte-kit", ".turbo"],
  // Tools keep their notes in the hidden folders of node_modules, beside these parts of the install.
  caches:
    /(^|\/)(\.nyc_output|node_modules\/\.(?!(bin|bun|deno|pnpm|prisma|store)\/)[^/]+)\/|\.(eslintcache|tsbuildinfo)$/,
  env: {
    COREPACK_ENABLE_AUTO_PIN: "0",
    COREPACK_ENABLE_NETWORK: "0",
    npm_config_manage_package_manager_versions: "false",
    npm_config_update_notifier: "false",
    npm_config_yes: "false",
    pnpm_config_pm_on_fail: "ignore",
    pnpm_config_verify_deps_before_run: "false",
  },
  async read(folder) {
    const members = (await membersOf(folder)).map((member) => readPackage(member, folder));
    const [own] = lookUp(MANAGER_FILES, managerOf(folder))!;
    const extras = lockChecks(folder, PACKAGE_JSON, LOCK_CHECKS).filter(({ source }) =>
      source === own
    )
      // Even a frozen install rewrites a lock file that is in an older form.
      .map((check) => ({ ...check, inCopy: check.run.includes("install") }));
    return { ...readPackage(folder, folder), members, extras };
  },
  aliasesIn: pathAliasesIn,
  inCopy: redirectNode,
  lacksInstall(output, folder) {
    const [, name] = output.match(node.missingPackage!) ?? [];
    return folder.lineage.every((above) => !above.has("node_modules")) &&
      folder.lineage.some((above) => dependenciesOf(above).includes(name));
  },
};

export function manifestOf(folder: Folder): Fields {
  return folder.parsed(PACKAGE_JSON, parseJsonc) ?? {};
}

/** The text of each script, by its name. */
export function scriptsOf(folder: Folder): Map<string, string> {
  const scripts = Object.entries(fieldsOf(manifestOf(folder).scripts));
  return new Map(
    scripts.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}

export function managerOf(folder: Folder): string {
  for (const above of folder.lineage) {
    const { packageManager, devEngines } = manifestOf(above);
    const engine = fieldsOf([fieldsOf(devEngines).packageManager].flat()[0]);
    const named = textOf(packageManager, engine.name)?.split("@")[0] ?? "";
    if (Object.hasOwn(MANAGER_FILES, named)) return named;
    for (const [manager, files] of Object.entries(MANAGER_FILES)) {
      if (files.some((file) => above.has(file) && !onlySetsPnpmUp(above, file))) return manager;
    }
  }
  return "npm";
}

/** A template has this file for those who choose pnpm, with no member but itself. */
function onlySetsPnpmUp(folder: Folder, file: string): boolean {
  return file === "pnpm-workspace.yaml" &&
    /^packages:\s+- ["']?\.["']?\s*(^\w|$(?![^]))/m.test(folder.read(file));
}

/** `bun test` is bun's own test runner, and not the script. */
export function scriptCall(manager: string, script: string): string {
  if (script === "test" && !["bun", "deno"].includes(manager)) return `${manager} test`;
  return `${manager} ${manager === "deno" ? "task" : "run"} ${shellQuote(script)}`;
}

function readPackage(place: Folder, workspace: Folder): Package {
  const manager = managerOf(workspace);
  // With a manifest that does not parse, the package manager is left to say what is wrong.
  const names = place.parsed(PACKAGE_JSON, parseJsonc) ? [...scriptsOf(place).keys()] : ["test"];
  return {
    place,
    name: textOf(manifestOf(place).name),
    needs: dependenciesOf(place),
    scripts: { file: PACKAGE_JSON, names, invoke: (name) => scriptCall(manager, name) },
    programFolders: place.lineage.map((above) => above.pathOf("node_modules/.bin")),
    // Plug'n'Play has no folder of programs, so only yarn can find them.
    launch: workspace.has(".pnp.cjs") ? (command) => `yarn exec ${shellQuote(command)}` : undefined,
    // A manifest inside a member that the workspace does not list is a template or a fixture.
    absorbs: () => place !== workspace,
  };
}

function rangeOf(folder: Folder, name: string): string | undefined {
  const { dependencies, devDependencies } = manifestOf(folder);
  return textOf(fieldsOf(dependencies)[name], fieldsOf(devDependencies)[name]);
}

/** Of every kind. One can go by an alias, as in `"core": "workspace:@app/core@*"`. */
function dependenciesOf(folder: Folder): string[] {
  return Object.entries(manifestOf(folder)).filter(([field]) => /dependencies$/i.test(field))
    .flatMap(([, ranges]) => Object.entries(fieldsOf(ranges)))
    .map(([name, range]) => textOf(range)?.match(/^(?:npm|workspace):(.[^@]*)@/)?.[1] ?? name);
}

/** The folders that an npm, yarn, bun or pnpm workspace declares. */
async function membersOf(folder: Folder): Promise<Folder[]> {
  const { workspaces } = manifestOf(folder);
  const declared = textsOf(fieldsOf(workspaces).packages ?? workspaces);
  if (folder.has("pnpm-workspace.yaml")) {
    await loadYaml();
    declared.push(...textsOf(folder.parsed("pnpm-workspace.yaml", parseYaml).packages));
  }
  const globs = declared.map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/+$/, ""));
  const included = globs.filter((glob) => glob && !glob.startsWith("!"));
  if (!included.length) return [];

  const { default: picomatch } = await import("picomatch");
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  const isMember = picomatch(included, { ignore });
  const isOnTheWay = picomatch(included.flatMap((glob) => pathsUp(glob)).filter(Boolean));
  const descend = (below: Folder) =>
    below.name !== "node_modules" && isOnTheWay(below.pathFrom(folder));
  return [...folder.walk(MAX_MEMBER_FOLDERS, descend)].slice(1)
    .filter((below) => isMember(below.pathFrom(folder)) && below.has(PACKAGE_JSON));
}

async function pathAliasesIn(folder: Folder): Promise<[alias: string, path: string][]> {
  const files = folder.namesLike(/^[jt]sconfig.*\.json$/)
    .filter((file) => folder.read(file).includes('"paths"'));
  if (!files.length) return [];
  const { parseTsconfig } = await import("get-tsconfig");
  return files.flatMap((file) => {
    const options = orUndefined(() => parseTsconfig(folder.absolute(file)).compilerOptions);
    return Object.entries(options?.paths ?? {}).flatMap(([alias, targets]) =>
      textsOf(targets).map((
        target,
      ): [string, string] => [alias, folder.pathOf(join(options?.baseUrl ?? "", target))])
    );
  });
}

/** A shared package loads from its real folder, so a workspace package that it needs would too. */
function redirectNode({ original, root, scratch }: Copy): Record<string, string> {
  const preload = join(scratch, "redirect.cjs");
  writeAtomic(
    preload,
    `const Module = require("module"), resolve = Module._resolveFilename;
const [original, copy] = ${JSON.stringify([`${original}/`, `${root}/`])};
Module._resolveFilename = function (...args) {
  const file = resolve.apply(this, args);
  const isOwn = file.startsWith(original) && !file.includes("/node_modules/");
  return isOwn ? copy + file.slice(original.length) : file;
};`,
  );
  const NODE_OPTIONS = `${Deno.env.get("NODE_OPTIONS") ?? ""} --require ${JSON.stringify(preload)}`;
  return { NODE_OPTIONS, pnpm_config_verify_deps_before_run: "false" };
}
