import { dirname, join, relative } from "@std/path";
import type { FormatTarget } from "../model/formatter.ts";
import { ignoreRules } from "../config/ignore_rules.ts";
import type { Config } from "../model/config.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { exactText, isInside, linkStatOf, orUndefined, readBytes } from "../system/files.ts";
import { tryGit } from "../system/git.ts";
import { Surroundings } from "./_surroundings.ts";
import { type Choice, chooseFormatter } from "./choose_formatter.ts";

export interface Plan extends Choice {
  root: string;
  target: FormatTarget;
  text: string;
}

export interface Skipped {
  status: "skipped";
  detail: string;
}

const FOREIGN_FOLDER = /(^|\/)(node_modules|\.git)\//;
const OUTPUT_FOLDER = /(^|\/)(dist|build|out)\//;
const LOCK_FILE = /(^|\/)(npm-shrinkwrap\.json|[^/]*[-.]lock(\.json|\.ya?ml|b)?)$/;
const MINIFIED = /\.min\.(js|mjs|css)$/;
const CONFLICT = /^<{7} /m;

/** Gives a function that says how a root-relative file would be formatted. No project code runs. */
export async function planner(project: Project, config: Config) {
  const { root } = project;
  const around = new Surroundings(root);
  const exempt = await ignoreRules(project);
  const skip = (detail: string): Skipped => ({ status: "skipped", detail });

  return async function planFile(
    path: string,
    { seenByGit = false } = {},
  ): Promise<Plan | Skipped> {
    const file = join(root, path);
    const stat = linkStatOf(file);
    if (!isInside(root, file)) return skip("it is outside the project");
    if (!stat?.isFile) return skip("it is not a regular file");
    if (FOREIGN_FOLDER.test(path)) return skip("it is in node_modules or .git");
    if (LOCK_FILE.test(path) || MINIFIED.test(path)) return skip("it is a lock or minified file");
    if (exempt(path)) return skip(".gateignore exempts it");
    if (!(stat.mode! & 0o200)) return skip("it is read-only");
    if (stat.size > MAX_FILE_BYTES) return skip(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);

    const firstLine = () => readExactText(file)?.slice(0, 200) ?? "";
    const choice = await chooseFormatter(around, config.format.use, file, firstLine);
    if (!choice) return skip("no formatter is set for it");
    const text = readExactText(file);
    if (text === undefined || text.includes("\0")) return skip("it is not UTF-8 text");
    if (!text.trim()) return skip("it is blank");
    if (CONFLICT.test(text)) return skip("it holds a merge conflict");

    const [ignoreFile, ignoredByGit, isOutput] = await Promise.all([
      excludingFile(around, file, choice.formatter.ignoreFiles),
      !seenByGit && isGitIgnored(project, path),
      OUTPUT_FOLDER.test(path) && isUntracked(project, path),
    ]);
    if (ignoreFile) return skip(`${ignoreFile} excludes it`);
    if (ignoredByGit) return skip("git ignores it");
    if (isOutput) return skip("it is untracked build output");
    return { ...choice, root, target: around.target(file), text };
  };
}

/** A file's text with its byte order mark, or undefined where writing it back would alter bytes. */
export function readExactText(file: string): string | undefined {
  const bytes = readBytes(file, MAX_FILE_BYTES);
  return bytes && orUndefined(() => exactText(bytes));
}

async function excludingFile(around: Surroundings, file: string, names: string[] = []) {
  for (const { folder, name, text } of around.find(dirname(file), names)) {
    const { default: ignore } = await import("ignore");
    if (ignore().add(text).ignores(relative(folder, file))) return name;
  }
}

async function isGitIgnored({ root, gitFolder }: Project, path: string): Promise<boolean> {
  // The prefix keeps a leading colon from being read as pathspec magic.
  return !!gitFolder && await tryGit(root, ["check-ignore", "-q", `./${path}`]) !== undefined;
}

async function isUntracked({ root, gitFolder }: Project, path: string): Promise<boolean> {
  return !gitFolder || !await tryGit(root, ["ls-files", "--", `:(literal)${path}`]);
}
