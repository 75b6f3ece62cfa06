import { abortable } from "@std/async/abortable";
import { dirname } from "@std/path";
import { orUndefined } from "../system/files.ts";
import { makePrivateFolder } from "./records.ts";

/**
 * Does `work` while holding the lock file at `path`. The system frees it when the holder dies.
 * Throws when `signal` ends the wait. Where no lock file can be made, `work` runs without one.
 */
export async function withLock<T>(
  path: string,
  signal: AbortSignal,
  work: () => T | Promise<T>,
): Promise<T> {
  const file = orUndefined(() => {
    makePrivateFolder(dirname(path));
    return Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  });
  try {
    if (file) await abortable(file.lock(true), signal);
    return await work();
  } finally {
    file?.close();
  }
}
