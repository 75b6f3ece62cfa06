import { join, normalize, relative, resolve } from "@std/path";
import { gitInShell } from "../../system/git_in_shell.ts";
import { matching } from "../gates/applies_to.ts";
import type { About, GateRequest } from "./protocol.ts";

export interface LoadedGate extends About {
  check(context: object): unknown;
}

/** Gives the gate's result, or undefined when none of the changed files concerns it. */
export async function runGate(gate: LoadedGate, module: string, request: GateRequest) {
  const { rootDir, mode, files } = request;
  const full = mode === "full";
  if (!full && !(await matching(files, gate.appliesTo)).length) return undefined;
  const defaultFolders = relative(rootDir, module).startsWith(".paw/") ? ["src"] : ["."];
  const result = await gate.check({
    rootDir,
    mode,
    staged: false,
    changedFiles: full ? null : new Set(files),
    targetFiles: (appliesTo = gate.appliesTo, scanDirs = defaultFolders) =>
      matching(full ? within(files, scanDirs) : files, appliesTo),
    readFile: async (path: string) =>
      new TextDecoder().decode(await Deno.readFile(resolve(rootDir, path))),
    git: (command: string) => gitInShell(rootDir, command),
  });
  return result ?? null;
}

function within(files: string[], folders: string[]): string[] {
  const prefixes = folders.map((folder) => join("/", normalize(folder), "/"));
  return files.filter((file) => prefixes.some((prefix) => `/${file}/`.startsWith(prefix)));
}
