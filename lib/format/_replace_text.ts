import { statOf } from "../system/files.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { readExactText } from "./_plan_file.ts";

/** Writes `text` over a file that still holds `expected`, and says whether it did. */
export function replaceText(file: string, expected: string, text: string): boolean {
  if (readExactText(file) !== expected) return false;
  const { nlink, size } = statOf(file)!;
  if (nlink! > 1) overwrite(file, size, new TextEncoder().encode(text));
  else writeAtomic(file, text);
  return true;
}

/** A rename would part hard links. The file grows first, so a full disk spoils none of its text. */
function overwrite(file: string, size: number, bytes: Uint8Array): void {
  try {
    Deno.writeFileSync(file, new Uint8Array(Math.max(0, bytes.length - size)).fill(0x0a), {
      append: true,
    });
  } catch (error) {
    Deno.truncateSync(file, size);
    throw error;
  }
  const handle = Deno.openSync(file, { write: true });
  try {
    for (let done = 0; done < bytes.length;) done += handle.writeSync(bytes.subarray(done));
    handle.truncateSync(bytes.length);
  } finally {
    handle.close();
  }
}
