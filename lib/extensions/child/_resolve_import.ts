import { parse } from "@std/jsonc";
import { dirname, fromFileUrl, join, resolve } from "@std/path";
import { builtinModules } from "node:module";
import { exports, imports, type Package } from "resolve.exports";
import { exists, foldersUp, isFile, orUndefined, readText, realPath } from "../../system/files.ts";

const EXTENSIONS = [".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".json"];

/** The absolute path that `specifier` means in the file `from`, or a `node:` name. */
export function resolveImport(specifier: string, from: string): string {
  if (specifier.startsWith("node:")) return specifier;
  if (builtinModules.includes(specifier)) return `node:${specifier}`;
  const path = specifier.startsWith("file:") ? fromFileUrl(specifier) : specifier;
  const found = /^\.{0,2}(\/|$)/.test(path)
    ? fileAt(resolve(dirname(from), path)) ?? fileAt(resolve(dirname(realPath(from)), path))
    : path.startsWith("#")
    ? ownImport(path, from)
    : aliasedFile(path, from) ?? packageFile(path, from);
  if (found) return found;
  throw new Error(`cannot find "${specifier}", which ${from} imports`);
}

/** TypeScript lets an import leave the extension out, or name the `.js` that a `.ts` becomes. */
function fileAt(path: string): string | undefined {
  const guesses = ["", "/index"].flatMap((tail) => EXTENSIONS.map((end) => path + tail + end));
  return [path, path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"), ...guesses]
    .find(isFile);
}

function ownImport(specifier: string, from: string): string | undefined {
  const folder = foldersUp(dirname(from)).find((f) => exists(join(f, "package.json")));
  const target = folder && imports(manifestIn(folder), specifier)?.[0];
  return target && resolveImport(target, join(folder, "package.json"));
}

/** By the `paths` of the nearest tsconfig.json, such as `@/*`. */
function aliasedFile(specifier: string, from: string): string | undefined {
  const folder = foldersUp(dirname(from)).find((f) => exists(join(f, "tsconfig.json")));
  if (!folder || from.includes("/node_modules/")) return undefined;
  const settings = orUndefined(() => parse(readText(join(folder, "tsconfig.json")) ?? ""));
  const { paths = {}, baseUrl = "." } = Object(Object(settings).compilerOptions);
  return Object.entries<string[]>(paths).flatMap(([alias, targets]) => {
    const [prefix, suffix] = alias.split("*");
    if (suffix === undefined) return specifier === alias ? targets : [];
    if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return targets.map((target) => target.replace("*", () => middle));
  }).map((target) => fileAt(resolve(folder, baseUrl, target))).find(Boolean);
}

function packageFile(specifier: string, from: string): string | undefined {
  const [, name, subpath] = specifier.match(/^((?:@[^/]+\/)?[^/]+)(.*)$/s) ?? [];
  const installed = foldersUp(dirname(from)).map((f) => join(f, "node_modules", name)).find(exists);
  if (!installed) return undefined;
  // A package's own dependencies lie beside its real folder, not beside a link to it.
  const folder = realPath(installed);
  const manifest = manifestIn(folder);
  const entry = (require: boolean) => exports(manifest, `.${subpath}`, { require })?.[0];
  // CommonJS comes first, since it loads as it is.
  const target = orUndefined(() => entry(true)) ?? entry(false) ?? (subpath || manifest.main);
  return fileAt(join(folder, target || "index"));
}

function manifestIn(folder: string): Package {
  return JSON.parse(readText(join(folder, "package.json")) ?? "{}");
}
