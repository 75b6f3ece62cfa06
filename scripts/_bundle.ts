import { basename, dirname, join, relative } from "@std/path";
import { filesBelow, isFile } from "../lib/system/files.ts";
import { must, ROOT } from "./_steps.ts";

export const SOURCES = ["deno.json", "deno.lock", "main.ts", "lib", "gates", "formatters"];
/** What every hook loads. */
const HOT_MODULE = "lib/commands/hook.ts";

/** Bundles `entry` into chunks below `scratch`, and returns the path of the first. */
export async function bundle(entry: string, scratch: string): Promise<string> {
  const source = entry === `${ROOT}/main.ts` ? stageSources(`${scratch}/source`) : entry;
  const flags = ["--quiet", "--platform", "browser", "--minify", "--code-splitting"];
  const command = [Deno.execPath(), "bundle", ...flags, "--outdir", `${scratch}/chunks`, source];
  await must(command, { cwd: dirname(source) });
  return `${scratch}/chunks/${basename(entry, ".ts")}.js`;
}

/**
 * The bundler makes a chunk for each set of lazy modules that share code, which would split what
 * every hook needs into over thirty. In this copy each lazy module imports all of that, so it is one.
 */
function stageSources(folder: string): string {
  const lazy = new Set(["main.ts"]);
  for (const path of SOURCES.flatMap(filesAt)) {
    const text = Deno.readTextFileSync(join(ROOT, path));
    for (const [, target] of text.matchAll(/\bimport\("(\.[^"]+\.ts)"\)/g)) {
      lazy.add(join(dirname(path), target));
    }
    Deno.mkdirSync(join(folder, dirname(path)), { recursive: true });
    Deno.writeTextFileSync(join(folder, path), text);
  }
  lazy.delete(HOT_MODULE);
  for (const path of lazy) {
    const line = `\nimport "./${relative(dirname(`/${path}`), `/${HOT_MODULE}`)}";\n`;
    Deno.writeTextFileSync(join(folder, path), line, { append: true });
  }
  return join(folder, "main.ts");
}

export function filesAt(path: string): string[] {
  const absolute = join(ROOT, path);
  return isFile(absolute) ? [path] : filesBelow(absolute).map((file) => join(path, file));
}
