// Deno 1.41 is the last release that can serve as its own runtime, with nothing to download. It
// reads and hashes every embedded module at each start, which would cost a hook more than its work
// does. So the bundle's chunks follow the executable as data, and are read as they are first used.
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
  const chunks = names.length > 1 ? asFunctions(entry, names) : [];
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

/** Each module as the text of `[builtIns, function]`, with the built-ins that its imports need too. */
function asFunctions(entry: string, names: string[]): Uint8Array[] {
  const isChunk = (specifier: string) => names.includes(basename(specifier));
  const bodies = new Map(names.map((name) => {
    const { code } = transform(Deno.readTextFileSync(`${dirname(entry)}/${name}`), {
      transforms: ["imports"],
      disableESTransforms: true,
      preserveDynamicImport: true,
    });
    const lazyImport = /\bimport\((?="([^"]+)"\))/g;
    return [name, code.replace(lazyImport, (call, to) => isChunk(to) ? "loadChunk(" : call)];
  }));

  return names.map((name) => {
    const needed = new Set([name]);
    for (const specifier of needed) {
      const imports = bodies.get(basename(specifier))?.matchAll(/\brequire\('([^']+)'\)/g);
      for (const [, imported] of imports ?? []) needed.add(imported);
    }
    const builtIns = [...needed].filter((specifier) => specifier.startsWith("node:"));
    const kind = name === basename(entry) ? "async function" : "function";
    // The parentheses have V8 compile the function at once, where it would otherwise parse it twice.
    const wrapped = `(${kind} (require, exports, loadChunk) {${bodies.get(name)}\n})`;
    return new TextEncoder().encode(
      `[${JSON.stringify(builtIns)}, ${wrapped}]\n//# sourceURL=${name}`,
    );
  });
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
  const modules = new Map<string, object>();
  const evaluated = new Set<string>();

  function read(name: string): [string[], (...args: unknown[]) => unknown] {
    const index = names.indexOf(name.replace("./", ""));
    const bytes = new Uint8Array(bounds[index + 1] - bounds[index]);
    file.seekSync(bounds[index], Deno.SeekMode.End);
    file.readSync(bytes);
    return (0, eval)(decoder.decode(bytes));
  }

  function evaluate(name: string, run = read(name)[1]): unknown {
    evaluated.add(name);
    return run(require, Object.setPrototypeOf(require(name), null), load);
  }

  /** A chunk's exports. It is evaluated when the first of them is asked for. */
  function require(name: string): object {
    if (modules.has(name)) return modules.get(name)!;
    const exports = Object.create(
      new Proxy({}, {
        get(_target, key) {
          evaluate(name);
          return exports[key];
        },
      }),
    );
    modules.set(name, exports);
    return exports;
  }

  async function load(name: string): Promise<object> {
    if (evaluated.has(name)) return require(name);
    const [builtIns, run] = read(name);
    for (const builtIn of builtIns.filter((specifier) => !modules.has(specifier))) {
      // Libraries that are written for Node expect this global, which this runtime lacks.
      Object.assign(globalThis, { process: (await import("node:process")).default });
      modules.set(builtIn, { ...await import(builtIn), __esModule: true });
    }
    if (!evaluated.has(name)) await evaluate(name, run);
    return require(name);
  }
  await load(`./${entry}`);
}
