// A compiled Deno cannot import a file from disk. So TypeScript and ES modules are turned into
// CommonJS and linked here, while built-ins and CommonJS packages go to the runtime's `require`.
import { dirname, extname, toFileUrl } from "@std/path";
import { Buffer } from "node:buffer";
import { createRequire } from "node:module";
import process from "node:process";
import { VERSION } from "../../model/version.ts";
import { readRecord, statePath, writeRecord } from "../../state/records.ts";
import { readText } from "../../system/files.ts";
import { hash } from "../../system/hash.ts";
import { resolveImport } from "./_resolve_import.ts";
import type { Compiled } from "./_to_common_js.ts";

type Exports = Record<string, unknown>;

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
const loaded = new Map<string, { exports: Exports; failure?: unknown }>();

Object.assign(globalThis, { Buffer, process, global: globalThis });

function nodeModule(name: string, from = "/"): Exports {
  return createRequire(from)(name);
}

export async function loadModule(file: string): Promise<Exports> {
  const known = loaded.get(file);
  if (known?.failure) throw known.failure;
  if (known) return known.exports;
  const source = readText(file);
  if (source === undefined) throw new Error(`cannot read ${file}`);
  if (file.endsWith(".json")) return JSON.parse(source);
  if (!needsTransform(file, source)) return nodeModule(file);

  const module: { exports: Exports; failure?: unknown } = { exports: {} };
  loaded.set(file, module);
  try {
    await evaluate(file, source, module);
    return module.exports;
  } catch (error) {
    throw module.failure = error;
  }
}

function needsTransform(file: string, source: string): boolean {
  if (/\.([cm]?ts|[jt]sx|mjs)$/.test(file)) return true;
  return !/\.(cjs|node)$/.test(file) &&
    /(^|[;}])(import\s*[{*"']|import \w|export\s*[{*]|export \w)/m.test(source);
}

async function evaluate(file: string, source: string, module: { exports: Exports }) {
  const { code, imports } = await compiled(file, source);
  const load = async (specifier: string) => {
    const target = await resolveImport(specifier, file);
    return target.startsWith("/") ? loadModule(target) : nodeModule(target);
  };
  // Loading imports first lets each of them use `await` at its top level.
  const linked = new Map<string, Exports>();
  for (const specifier of imports) linked.set(specifier, await load(specifier));
  const scope = {
    module,
    exports: module.exports,
    require: (name: string) => nodeModule(name, file),
    __filename: file,
    __dirname: dirname(file),
    __link: (specifier: string) => linked.get(specifier),
    __import: async (specifier: string | URL) => namespaceOf(await load(String(specifier))),
    __call: (imported: (...args: unknown[]) => unknown, ...args: unknown[]) => imported(...args),
    __namespace: namespaceOf,
    __meta: { url: toFileUrl(file).href, filename: file, dirname: dirname(file), main: false },
  };
  // The inner function lets a module declare names of its own such as `__dirname`.
  const body = `return (async () => {${code}\n})()\n//# sourceURL=${scope.__meta.url}`;
  await AsyncFunction(...Object.keys(scope), body)(...Object.values(scope));
}

/** Compiling is most of the time that a typical gate takes, so the result is kept. */
async function compiled(file: string, source: string): Promise<Compiled> {
  const path = statePath("compiled", await hash(`${VERSION} ${extname(file)} ${source}`));
  const kept = readRecord<Compiled>(path);
  if (kept) return kept;
  const fresh = (await import("./_to_common_js.ts")).toCommonJs(file, source);
  writeRecord(path, fresh, { exact: Object.keys(fresh) });
  return fresh;
}

function namespaceOf(exports: Exports): Exports {
  return exports.__esModule ? exports : { ...exports, default: exports };
}
