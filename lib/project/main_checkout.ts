import { basename, dirname, join, resolve } from "@std/path";
import type { Project } from "../model/project.ts";
import { readText, realPath } from "../system/files.ts";

/** The folder that stands for a project and all its worktrees. */
export function mainCheckout({ root, gitFolder }: Project): string {
  const pointer = gitFolder && readText(join(gitFolder, "commondir"), 4096)?.trim();
  if (!pointer) return root;
  const common = realPath(resolve(gitFolder, pointer));
  // Beside `.git`, that covers a bare repository kept as `.bare` next to its worktrees.
  return basename(common).startsWith(".") ? dirname(common) : common;
}
