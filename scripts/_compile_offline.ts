// Deno 1.41 is the last release that can serve as its own runtime, with nothing to download. It
// reads and hashes every embedded module at each start, which would cost a hook more than its work
// does. So the bundle's chunks follow the executable as data, and are read as they are imported.
import { concat } from "@std/bytes";
import { basename, dirname } from "@std/path";
import { transform } from "sucrase";
import { exists, listFolder } from "../lib/system/files.ts";
import { CACHE, condaEnvironment, must } from "./_steps.ts";

const VERSION = "1.41.0";
/** The runtime finds its own data through the last bytes of the file. */
const TRAILER_BYTES = 40;

export async function compileOffline(entry: string, output: string, flags: string[]) {
  console.error(`Deno's runtime cannot be downloaded: compiling with Deno ${VERSION}.`);
  const prefix = `${CACHE}/deno-${VERSION}`;
  const deno = `${prefix}/bin/deno`;
  if (!exists(deno)) await condaEnvironment(prefix, [`deno=${VERSION}`]);

  const names = listFolder(dirname(entry)).map(({ name }) => name);
  const chunks = names.length > 1
    ? names.map((name) => asFunction(dirname(entry), name, names))
    : [];
  if (chunks.length) {
    let place = -TRAILER_BYTES - concat(chunks).length;
    const bounds = [place, ...chunks.map(({ length }) => place += length)];
    const args = [basename(entry), names.join(" "), bounds].map((arg) => JSON.stringify(arg));
    await Deno.writeTextFile(entry, `await (${runChunks})(${args});`);
  }
  const command = [deno, "compile", "--quiet", ...flags, "--unstable-fs", "-o", output, entry];
  await must(command, { env: { DENORT_BIN: deno } });

  const trailer = (await Deno.readFile(output)).subarray(-TRAILER_BYTES);
  await Deno.writeFile(output, concat([...chunks, trailer]), { append: true });
}

/** A module as the text of `[imports, function]`. */
function asFunction(folder: string, name: string, names: string[]): Uint8Array {
  const { code } = transform(Deno.readTextFileSync(`${folder}/${name}`), {
    transforms: ["imports"],
    disableESTransforms: true,
    preserveDynamicImport: true,
  });
  const isChunk = (specifier: string) => names.includes(specifier.replace("./", ""));
  const imports = [...code.matchAll(/\brequire\('([^']+)'\)/g)].map((match) => match[1])
    .filter((specifier) => specifier.startsWith("node:") || isChunk(specifier));
  const body = code.replace(
    /\bimport\((?="([^"]+)"\))/g,
    (call, specifier) => isChunk(specifier) ? "loadChunk(" : call,
  );
  // The parentheses have V8 compile the function at once, where it would otherwise parse it twice.
  const wrapped = `(async function (require, exports, loadChunk) {${body}\n})`;
  return new TextEncoder().encode(
    `[${JSON.stringify(imports)}, ${wrapped}]\n//# sourceURL=${name}`,
  );
}

/**
 * The executable's only module. Its text is copied there, so it can use nothing around it.
 * `bounds` are where the chunks start and end, counted from the end of the file.
 */
async function runChunks(entry: string, nameList: string, bounds: number[]): Promise<void> {
  const names = nameList.split(" ");
  // An upgrade may replace the file at this program's path while it runs.
  const file = Deno.openSync(Deno.build.os === "linux" ? "/proc/self/exe" : Deno.execPath());
  const decoder = new TextDecoder();
  const loading = new Map<string, Promise<object>>();
  const loaded = new Map<string, object>();

  async function evaluate(name: string): Promise<object> {
    const index = names.indexOf(name.replace("./", ""));
    if (index < 0) {
      // Libraries that are written for Node expect this global, which this runtime lacks.
      Object.assign(globalThis, { process: (await import("node:process")).default });
      return { ...await import(name), __esModule: true };
    }
    const bytes = new Uint8Array(bounds[index + 1] - bounds[index]);
    file.seekSync(bounds[index], Deno.SeekMode.End);
    file.readSync(bytes);
    const [imports, run] = (0, eval)(decoder.decode(bytes));
    for (const specifier of imports) loaded.set(specifier, await load(specifier));
    const exports = {};
    await run((specifier: string) => loaded.get(specifier), exports, load);
    return exports;
  }
  function load(name: string): Promise<object> {
    if (!loading.has(name)) loading.set(name, evaluate(name));
    return loading.get(name)!;
  }
  await load(entry);
}
