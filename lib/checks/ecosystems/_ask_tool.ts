import { join } from "@std/path";
import { run } from "../../system/run.ts";
import type { FoundCheck } from "./_ecosystem.ts";

const TIMEOUT_MS = 10_000;

/** What a build tool says in a check's folder. Throws when it fails. */
export async function askTool(root: string, check: FoundCheck, command: string[], env = {}) {
  const { code, aborted, stdout, stderr } = await run(command, {
    cwd: join(root, check.folder),
    env: { ...check.env, ...env },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (code !== 0 || aborted) throw new Error(`${command[0]} failed: ${stderr}`);
  return new TextDecoder().decode(stdout);
}
