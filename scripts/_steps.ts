import { dirname, fromFileUrl } from "@std/path";
import { searchPath, which } from "../lib/system/which.ts";

export const ROOT = dirname(dirname(fromFileUrl(import.meta.url)));
export const CACHE = `${ROOT}/.cache`;
// Its shell set-up defines a function and MAMBA_EXE, and puts nothing on PATH.
export const MICROMAMBA = Deno.env.get("MAMBA_EXE") ??
  which("micromamba", [...searchPath(), "/usr/local/bin"]);

/** Runs a build step in view of the user, and throws when it fails. */
export async function must([program, ...args]: string[], options: Deno.CommandOptions = {}) {
  const child = new Deno.Command(program, { args, cwd: ROOT, stdin: "null", ...options }).spawn();
  const { success, code } = await child.status;
  if (!success) throw new Error(`${program} ${args[0]} exited with ${code}`);
}

/** Runs a build step quietly, for a caller that has an answer to its failure. */
export async function attempt([program, ...args]: string[], cwd: string) {
  const { success, stderr } = await new Deno.Command(program, { args, cwd }).output();
  return { ok: success, errors: new TextDecoder().decode(stderr) };
}

/** Runs a build step for what it prints, and throws when it fails. */
export async function outputOf([program, ...args]: string[], cwd = ROOT): Promise<string> {
  const { success, stdout } = await new Deno.Command(program, { args, cwd, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`${program} ${args[0]} failed`);
  return new TextDecoder().decode(stdout);
}

export async function condaEnvironment(prefix: string, packages: string[]): Promise<void> {
  if (!MICROMAMBA) {
    throw new Error(`Cannot install ${packages.join(", ")}: micromamba is not on PATH`);
  }
  await must([MICROMAMBA, "create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
}
