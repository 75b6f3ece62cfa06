import { dirname } from "@std/path";
import { applyEdits, modify } from "jsonc-parser";
import { userConfigPath } from "../project/config.ts";
import { makePrivateFolder } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";

/** Sets `memory.enabled` in the user's config, and keeps the rest as it is written. */
export function switchMemory(enabled: boolean): void {
  const file = userConfigPath();
  try {
    const stored = exists(file) ? Deno.readTextFileSync(file) : "{}\n";
    const [, mark, text] = /^(\ufeff?)([^]*)$/.exec(stored)!;
    makePrivateFolder(dirname(file));
    writeAtomic(file, mark + withSwitch(text, enabled), 0o600);
  } catch (error) {
    throw new UserError(`Cannot change ${file}: ${messageOf(error)}`);
  }
}

function withSwitch(text: string, enabled: boolean): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.startsWith("\t"),
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
    keepLines: true,
  };
  return applyEdits(
    text,
    modify(text, ["memory", "enabled"], enabled, { formattingOptions, getInsertionIndex: () => 0 }),
  );
}
