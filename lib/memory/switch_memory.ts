import { dirname } from "@std/path";
import { userConfigPath } from "../config/load.ts";
import { makePrivateFolder } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { appendItem, nodeAt, replaceItem } from "../text/json_text.ts";

/** Sets `memory.enabled` in the user's config, and keeps the rest as it is written. */
export function switchMemory(enabled: boolean): void {
  const file = userConfigPath();
  try {
    const stored = exists(file) ? Deno.readTextFileSync(file) : "";
    const [, mark, text] = /^(\ufeff?)([^]*)$/.exec(stored)!;
    makePrivateFolder(dirname(file));
    writeAtomic(file, mark + withSwitch(text, enabled), 0o600);
  } catch (error) {
    throw new UserError(`Cannot change ${file}: ${messageOf(error)}`);
  }
}

function withSwitch(text: string, enabled: boolean): string {
  const [root, memory, setting] = [[], ["memory"], ["memory", "enabled"]]
    .map((path) => nodeAt(text, path));
  if (setting) return replaceItem(text, setting, enabled);
  if (memory) return appendItem(text, memory, enabled, "enabled");
  if (root) return appendItem(text, root, { enabled }, "memory");
  // The file is empty, or has only comments.
  return withSwitch(`${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`, enabled);
}
