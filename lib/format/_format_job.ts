import { dirname, extname, join, relative } from "@std/path";
import { isBuildOutput, isInstalled, isLockFile } from "../catalog/paths.ts";
import type { Config } from "../model/config.ts";
import type { FormatTarget } from "../model/formatter.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project, Scope } from "../model/project.ts";
import { exactText, isInside, linkStatOf, orUndefined, readBytes } from "../system/files.ts";
import { Folder } from "../system/folder.ts";
import { tryGit } from "../system/git.ts";
import { type Choice, chooseFormatter, filesAbove } from "./choose_formatter.ts";

export interface FormatJob extends Choice {
  root: string;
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
const CONFLICT = /^<{7} /m;

/** How the root-relative `path` would be formatted, or why it is not. No project code runs. */
export async function planJob(
  { project, config, folder, exempt }: FormatScope,
  path: string,
  seenByGit = false,
): Promise<FormatJob | string> {
  const { root } = project;
  const file = join(root, path);
  const stat = linkStatOf(file);
  if (!isInside(root, file)) return "it is outside the project";
  if (!stat?.isFile) return "it is not a regular file";
  if (isInstalled(dirname(path)) || path.split("/").includes(".git")) {
    return "it is in an install or in .git";
  }
  if (isLockFile(path) || MINIFIED.test(path)) return "it is a lock or minified file";
  if (exempt(path)) return ".gateignore exempts it";
  if (!(stat.mode! & 0o200)) return "it is read-only";
  if (stat.size > MAX_FILE_BYTES) return `it is over ${MAX_FILE_BYTES / 2 ** 20} MB`;

  const choice = await chooseFormatter(folder, config.format.use, path);
  if (!choice) return "no formatter is set for it";
  const text = readExactText(file);
  if (text === undefined || text.includes("\0")) return "it is not UTF-8 text";
  if (!text.trim()) return "it is blank";
  if (CONFLICT.test(text)) return "it holds a merge conflict";

  const from = folder.at(dirname(path));
  const [ignoreFile, ignoredByGit, isOutput] = await Promise.all([
    excludingFile(from, file, choice.formatter.ignoreFiles),
    !seenByGit && isGitIgnored(project, path),
    isBuildOutput(dirname(path)) && isUntracked(project, path),
  ]);
  if (ignoreFile) return `${ignoreFile} excludes it`;
  if (ignoredByGit) return "git ignores it";
  if (isOutput) return "it is untracked build output";
  return { ...choice, root, target: targetOf(from, file), text };
}

function targetOf(from: Folder, path: string): FormatTarget {
  const texts = (name: string) => filesAbove(from, [name]).map(({ folder }) => folder.read(name));
  async function tomls<Shape>(name: string): Promise<Shape[]> {
    const { parseToml } = await import("../text/toml.ts");
    return texts(name).map(parseToml) as Shape[];
  }
  return { path, extension: extname(path).toLowerCase(), texts, tomls };
}

/** A file's text with its byte order mark, or undefined where writing it back would alter bytes. */
export function readExactText(file: string): string | undefined {
  const bytes = readBytes(file, MAX_FILE_BYTES);
  return bytes && orUndefined(() => exactText(bytes));
}

async function excludingFile(from: Folder, file: string, names?: string[]) {
  for (const { folder, name } of filesAbove(from, names)) {
    const { default: ignore } = await import("ignore");
    if (ignore().add(folder.read(name)).ignores(relative(folder.absolute(), file))) return name;
  }
}

async function isGitIgnored({ root, gitFolder }: Project, path: string): Promise<boolean> {
  // The prefix keeps a leading colon from being read as pathspec magic.
  return !!gitFolder && await tryGit(root, ["check-ignore", "-q", `./${path}`]) !== undefined;
}

async function isUntracked({ root, gitFolder }: Project, path: string): Promise<boolean> {
  return !gitFolder || !await tryGit(root, ["ls-files", "--", `:(literal)${path}`]);
}
