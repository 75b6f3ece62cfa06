import { stripAnsiCode } from "@std/fmt/colors";
import { concat } from "@std/bytes";
import { join, resolve } from "@std/path";
import { projectStatePath, writePrivate } from "../state/records.ts";
import { orUndefined } from "../system/files.ts";
import { run } from "../system/run.ts";
import { searchPath } from "../system/which.ts";
import type { Check, CheckResult } from "../types.ts";

const MAX_OUTPUT_BYTES = 4 * 2 ** 20;

/** Runs one check in the tree at `root`, as CI would. */
export async function runCheck(
  check: Check,
  { root, signal }: { root: string; signal: AbortSignal },
): Promise<CheckResult> {
  const startedAt = Date.now();
  const chunks: Uint8Array[] = [];
  let size = 0;
  const programs = (check.programFolders ?? []).map((folder) => resolve(root, folder));
  const { code, aborted } = await run(["/bin/sh", "-c", check.run], {
    cwd: join(root, check.folder),
    env: { CI: "true", NO_COLOR: "1", PATH: [...programs, ...searchPath()].join(":") },
    signal: AbortSignal.any([signal, AbortSignal.timeout(check.timeout * 1000)]),
    onOutput: (chunk) => (size += chunk.length) <= MAX_OUTPUT_BYTES && chunks.push(chunk.slice()),
  });
  const ms = Date.now() - startedAt;
  if (code === 0 && !aborted) return { check, status: "passed", ms };
  const output = stripAnsiCode(new TextDecoder().decode(concat(chunks)));
  const file = projectStatePath(root, "output", `${crypto.randomUUID().slice(0, 8)}.log`);
  const logFile = orUndefined(() => (writePrivate(file, output), file));
  const status = aborted ? "timed out" : code === 126 || code === 127 ? "could not run" : "failed";
  return { check, status, ms, output, logFile, cut: size > MAX_OUTPUT_BYTES };
}
