import { dirname, fromFileUrl, join, resolve } from "@std/path";
import { builtinModules } from "node:module";
import { exports, imports, type Package } from "resolve.exports";
import { exists, foldersUp, isFile, orUndefined, readText, realPath } from "../../system/files.ts";

const EXTENSIONS = [".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".json"];

/** The absolute path that `specifier` means in the file `from`, or a `node:` name. */
export async function resolveImport(specifier: string, from: string): Promise<string> {
  if (specifier.startsWith("node:")) return specifier;
  if (builtinModules.includes(specifier)) return `node:${specifier}`;
  const path = specifier.startsWith("file:") ? fromFileUrl(specifier) : specifier;
  const found = /^\.{0,2}(\/|$)/.test(path)
    ? fileAt(resolve(dirname(from), path)) ?? fileAt(resolve(dirname(realPath(from)), path))
    : path.startsWith("#")
    ? await ownImport(path, from)
    : await aliasedFile(path, from) ?? packageFile(path, from);
  if (found) return found;
  throw new Error(`cannot find "${specifier}", which ${from} imports`);
}

/** TypeScript lets an import leave the extension out, or name the `.js` that a `.ts` becomes. */
function fileAt(path: string): string | undefined {
  const guesses = ["", "/index"].flatMap((tail) => EXTENSIONS.map((end) => path + tail + end));
  return [path, path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"), ...guesses]
    .find(isFile);
}

function ownImport(specifier: string, from: string) {
  const folder = foldersUp(dirname(from)).find((f) => exists(join(f, "package.json")));
  const target = folder && imports(manifestIn(folder), specifier)?.[0];
  return target && resolveImport(target, join(folder, "package.json"));
}

/** The file that the `paths` of the nearest tsconfig.json give for an alias such as `@/*`. */
async function aliasedFile(specifier: string, from: string) {
  if (from.includes("/node_modules/")) return undefined;
  const { createPathsMatcher, getTsconfig } = await import("get-tsconfig");
  const tsconfig = orUndefined(() => getTsconfig(dirname(from)));
  const targets = tsconfig && orUndefined(() => createPathsMatcher(tsconfig)?.(specifier));
  return targets?.map(fileAt).find(Boolean);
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
