// An agent that starts from the desktop has a short PATH, without the folders of nvm, cargo or
// Homebrew. The PATH of the terminal that installed gate fills that gap.
import { searchPath } from "../system/which.ts";
import { readRecord, statePath, writeRecord } from "./records.ts";

export function rememberInstallPath(): void {
  // Package runners put a project's own programs on PATH, and those must not serve other projects.
  const folders = searchPath().filter((folder) => !/\/(node_modules|\.?venv)\//.test(folder));
  writeRecord(statePath("path.json"), { folders });
}

export function appendInstallPath(): void {
  const folders = readRecord<{ folders: string[] }>(statePath("path.json"))?.folders;
  if (folders) Deno.env.set("PATH", [...new Set([...searchPath(), ...folders])].join(":"));
}
