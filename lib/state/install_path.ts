// An agent that starts from the desktop has a short PATH, without the folders of nvm, cargo or
// Homebrew. The PATH of the terminal that installed gate fills that gap.
import { searchPath } from "../system/which.ts";
import { readRecord, statePath } from "./records.ts";

export function appendInstallPath(): void {
  const folders = readRecord<{ folders: string[] }>(statePath("path.json"))?.folders;
  if (folders) Deno.env.set("PATH", [...new Set([...searchPath(), ...folders])].join(":"));
}
