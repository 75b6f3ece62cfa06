import { searchPath, which } from "./which.ts";

// Job control gives the program a process group of its own. It keeps none of gate's streams, since
// an agent waits for those to close.
const LAUNCHER = 'set -m; "$@" &';

/** Starts a program that outlives gate. It has to end by itself. */
export async function detach(command: string[]): Promise<void> {
  await new Deno.Command(which("bash", ["/bin", ...searchPath()]) ?? "bash", {
    args: ["--norc", "-pc", LAUNCHER, "gate", ...command],
    cwd: "/",
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn().status;
}
