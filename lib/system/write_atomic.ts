import { basename, dirname, join } from "@std/path";
import { realPath, remove, statOf } from "./files.ts";

/**
 * Replaces a file in one step, so that a kill or a full disk leaves the old content whole.
 * It writes through a symlink and keeps the mode and owner; `mode` is for a new file.
 */
export function writeAtomic(path: string, content: string | Uint8Array, mode = 0o666): void {
  const target = realPath(path);
  const old = statOf(target);
  const staged = join(dirname(target), `.gate-${Deno.pid}.tmp`);
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    Deno.writeFileSync(staged, bytes, old?.mode ? { mode: old.mode & 0o7777 } : newFile(mode));
    if (old && Deno.uid() === 0) Deno.chownSync(staged, old.uid, old.gid);
    Deno.renameSync(staged, target);
  } catch (error) {
    remove(staged);
    throw error;
  }
}

/** What a kill between the write and the rename leaves behind. */
export function isStagedFile(path: string): boolean {
  return /^\.gate-\d+\.tmp$/.test(basename(path));
}

// Deno applies an explicit mode without the umask.
function newFile(mode: number): Deno.WriteFileOptions {
  return mode === 0o666 ? {} : { mode };
}
