import { dirname, join } from "@std/path";
import { reasonToKeepExact, saysItIsGenerated } from "../catalog/exact_files.ts";
import { isBuildOutput, isInstalled, isLockFile } from "../catalog/paths.ts";
import type { Config } from "../model/config.ts";
import type { FormatTarget } from "../model/formatter.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project, Scope } from "../model/project.ts";
import { claim } from "../state/records.ts";
import {
  exactText,
  exists,
  isInside,
  linkStatOf,
  orUndefined,
  readBytes,
} from "../system/files.ts";
import type { Folder } from "../system/folder.ts";
import { tryGit } from "../system/git.ts";
import { nameFor } from "../system/hash.ts";
import { nearestSign, targetOf } from "./_signs.ts";
import { type Choice, chooseFormatter } from "./choose_formatter.ts";

export interface FormatJob extends Choice {
  root: string;
  /** The folder that holds the file. */
  from: Folder;
  target: FormatTarget;
  text: string;
}

/** A project in which files are formatted, with what is read once for all of them. */
export interface FormatScope extends Scope {
  config: Config;
  folder: Folder;
  exempt(path: string): boolean;
}

const MINIFIED = /\.min\.(js|mjs|css)$/;
const ATTRIBUTES = { files: [".gitattributes"], has: /linguist-(generated|vendored)/ };
const CONFLICT = /^<{7} /m;

/** How the root-relative `path` would be formatted, or why it is not. No project code runs. */
export async function planJob(
  scope: FormatScope,
  path: string,
): Promise<FormatJob | string> {
  const { project, config, folder, exempt } = scope;
  const { root } = project;
  const file = join(root, path);
  const stat = linkStatOf(file);
  if (!isInside(root, file)) return "it is outside the project";
  if (!stat?.isFile) return "it is not a regular file";
  if (isInstalled(dirname(path)) || path.split("/").includes(".git")) {
    return "it is in an install or in .git";
  }
  if (isLockFile(path) || MINIFIED.test(path)) return "it is a lock or minified file";
  const exact = reasonToKeepExact(path);
  if (exact) return exact;
  if (exempt(path)) return ".gateignore exempts it";
  if (!(stat.mode! & 0o200)) return "it is read-only";
  if (stat.size > MAX_FILE_BYTES) return `it is over ${MAX_FILE_BYTES / 2 ** 20} MB`;

  const choice = await chooseFormatter(folder, config.format.use, path);
  if (!choice) return "no formatter is set for it";
  const text = readExactText(file);
  if (text === undefined || text.includes("\0")) return "it is not UTF-8 text";
  if (!text.trim()) return "it is blank";
  if (CONFLICT.test(text)) return "it holds a merge conflict";
  if (saysItIsGenerated(text)) return "it is generated";

  const from = folder.at(dirname(path));
  const target = targetOf(from, file);
  const [ignoreFile, ignoredByGit, isOutput, isMarked] = await Promise.all([
    choice.formatter.excludedBy?.(target),
    isGitIgnored(scope, path, target.texts(".gitignore")),
    isBuildOutput(dirname(path)) && isUntracked(project, path),
    nearestSign(from, [ATTRIBUTES]) && isMarkedForeign(project, path),
  ]);
  if (ignoreFile) return `${ignoreFile} excludes it`;
  if (ignoredByGit) return "git ignores it";
  if (isOutput) return "it is untracked build output";
  if (isMarked) return ".gitattributes marks it as generated or vendored";
  return { ...choice, root, from, target, text };
}

/** A file's text with its byte order mark, or undefined where writing it back would alter bytes. */
export function readExactText(file: string): string | undefined {
  const bytes = readBytes(file, MAX_FILE_BYTES);
  return bytes && orUndefined(() => exactText(bytes));
}

/** Most formatters read git's rules, and so pass over an ignored file even when it is tracked. */
async function isGitIgnored({ project, session }: Scope, path: string, rules: string[]) {
  const { root, gitFolder } = project;
  // Most edits are to a file that was edited before, and those need not wait for git again.
  const notIgnored = session.projectPath(root, "not-ignored", nameFor([path, ...rules].join("\0")));
  if (!gitFolder || exists(notIgnored)) return false;
  // The prefix keeps a leading colon from being read as pathspec magic.
  const isIgnored =
    await tryGit(root, ["check-ignore", "-q", "--no-index", `./${path}`]) !== undefined;
  if (!isIgnored) claim(notIgnored);
  return isIgnored;
}

async function isMarkedForeign({ root }: Project, path: string): Promise<boolean> {
  const question = ["check-attr", "linguist-generated", "linguist-vendored", "--", path];
  return /: (set|true)$/m.test(await tryGit(root, question) ?? "");
}

async function isUntracked({ root, gitFolder }: Project, path: string): Promise<boolean> {
  return !gitFolder || !await tryGit(root, ["ls-files", "--", `:(literal)${path}`]);
}
