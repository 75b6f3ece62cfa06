import { join } from "@std/path";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { readText } from "../system/files.ts";

export const IGNORE_FILES = [".gateignore", ".pawignore"];

/** Holds a project's gates and config, which must stay editable whatever those gates say. */
export function isGateFolder(path: string): boolean {
  return /^(\.gate|\.paw|\.github\/PAW)\//.test(path);
}

/** A test of root-relative paths against the project's ignore files, which use gitignore rules. */
export async function ignoreRules({ root }: Project): Promise<(path: string) => boolean> {
  const texts = IGNORE_FILES.flatMap((name) => readText(join(root, name), MAX_CONFIG_BYTES) ?? []);
  if (!texts.length) return () => false;
  const { default: ignore } = await import("ignore");
  const rules = ignore({ ignorecase: false }).add(texts.flatMap((text) => text.split(/[\r\n]+/)));
  return (path) => ignore.isPathValid(path) && rules.ignores(path);
}
