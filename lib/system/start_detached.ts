import { searchPath, which } from "./which.ts";

// Job control gives the program a process group of its own, so it survives the end of gate's.
const LAUNCHER = `set -m; "$@" </dev/null >/dev/null 2>&1 & echo $!`;

/** Starts a program that outlives gate and holds none of its streams. Returns its process id. */
export async function startDetached(
  command: string[],
  options: { cwd: string; env?: Record<string, string> },
): Promise<number> {
  const { stdout } = await new Deno.Command(which("bash", ["/bin", ...searchPath()]) ?? "bash", {
    ...options,
    args: ["--norc", "-pc", LAUNCHER, "gate", ...command],
    stdin: "null",
    stderr: "null",
  }).output();
  return Number(new TextDecoder().decode(stdout));
}
