import { exists } from "../lib/system/files.ts";
import { attempt, CACHE, condaEnvironment, must, ROOT } from "./_steps.ts";

const FLAGS = ["-A", "--no-check", "--no-config"];
const FALLBACK_VERSION = "1.41.0";

/** Bundles `entry` and compiles it into one executable, for `target` or else for this machine. */
export async function compile(entry: string, output: string, target?: string): Promise<void> {
  const folder = await Deno.makeTempDir({ prefix: "gate-build-" });
  try {
    const splitting = ["--platform", "browser", "--minify", "--code-splitting", "--outdir", folder];
    await must([Deno.execPath(), "bundle", "--quiet", ...splitting, entry]);
    const bundle = `${folder}/${entry.split("/").pop()?.replace(/\.ts$/, ".js")}`;
    const staged = `${output}.${Deno.pid}.partial`;
    await Deno.mkdir(output.replace(/\/[^/]+$/, ""), { recursive: true });

    const targeting = target ? ["--target", target] : [];
    const command = [Deno.execPath(), "compile", ...FLAGS, ...targeting, "-o", staged, bundle];
    const { ok, errors } = await attempt(command, folder);
    if (!ok && (target || !/base binary|denort/.test(errors))) throw new Error(errors);
    if (!ok) await compileOffline(bundle, staged);

    await Deno.chmod(staged, 0o755);
    await Deno.rename(staged, output);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** Deno 1.41 is the last release that can serve as its own runtime, with nothing to download. */
async function compileOffline(bundle: string, output: string): Promise<void> {
  console.error(`Deno's runtime cannot be downloaded: compiling with Deno ${FALLBACK_VERSION}.`);
  const prefix = `${CACHE}/deno-${FALLBACK_VERSION}`;
  const deno = `${prefix}/bin/deno`;
  if (!exists(deno)) await condaEnvironment(prefix, [`deno=${FALLBACK_VERSION}`]);
  const command = [deno, "compile", "--quiet", ...FLAGS, "--unstable-fs", "-o", output, bundle];
  await must(command, { env: { DENORT_BIN: deno } });
}

if (import.meta.main) await compile(`${ROOT}/main.ts`, `${ROOT}/dist/gate`);
