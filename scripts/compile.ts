import { dirname } from "@std/path";
import { bundle } from "./_bundle.ts";
import { compileOffline } from "./_compile_offline.ts";
import { attempt, ROOT } from "./_steps.ts";

// A heap that starts small and grows slowly keeps a hook that reads much output near 100 MB.
const FLAGS = [
  "-A",
  "--no-check",
  "--no-config",
  "--v8-flags=--max-semi-space-size=2,--initial-old-space-size=12,--heap-growing-percent=20",
];

/** Bundles `entry` and compiles it into one executable, for `target` or else for this machine. */
export async function compile(entry: string, output: string, target?: string): Promise<void> {
  const folder = await Deno.makeTempDir({ prefix: "gate-build-" });
  try {
    const bundled = await bundle(entry, folder);
    const staged = `${output}.${Deno.pid}.partial`;
    await Deno.mkdir(dirname(output), { recursive: true });

    const targeting = target ? ["--target", target] : [];
    // The binary would keep a code cache in the shared temporary folder, and load it whoever owns it.
    const flags = [...FLAGS, "--no-code-cache", ...targeting];
    const command = [Deno.execPath(), "compile", ...flags, "-o", staged, bundled];
    const { ok, errors } = await attempt(command, folder);
    if (!ok && (target || !/base binary|denort/.test(errors))) throw new Error(errors);
    if (!ok) await compileOffline(bundled, staged, FLAGS);

    await Deno.chmod(staged, 0o755);
    await Deno.rename(staged, output);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

if (import.meta.main) await compile(`${ROOT}/main.ts`, `${ROOT}/dist/gate`);
