import { basename } from "@std/path";
import { isCodeFile } from "../../catalog/languages/mod.ts";
import {
  INERT_BUT_LINTED,
  LINTS_ANY_FILE,
  MARKDOWN_BYSTANDERS,
  MARKDOWN_READER,
  TEST_SETTINGS,
} from "../../catalog/markdown.ts";
import { isTestFile } from "../../catalog/paths.ts";
import type { Check } from "../../model/checks.ts";
import { search } from "../../project/search_text.ts";
import { type Step, stepsOfCheck } from "../../scripts/resolve.ts";
import { Folder, pathsUp } from "../../system/folder.ts";

const CONTENT = /(^|\/)(src|content|pages|_?posts|prompts|templates|fixtures?|__\w+__)\//;
/** Any Markdown file: a glob, an extension on its own, or a name that is put together. */
const ANY_FILE = /[*}\\"'`]\.(md|markdown)\b|[{(,|]md[,|})]|["']md["']|go:embed (all:)?\*(\s|$)/;
const SPELLINGS = [
  ".md",
  ".markdown",
  "go:embed",
  ...[..."{(,|\"'"].map((before) => `${before}md`),
];
/** These are for people, even beside code. */
const FOR_PEOPLE = /(^|\/)(README|CHANGELOG|LICEN[CS]E|CONTRIBUTING|AGENTS|CLAUDE|GEMINI)[^/]*$/i;
const SCRIPT = /(^|\/)(bin|scripts?|tests?)\/[^.]+$/;
const QUOTED = /(?<=["'`]|go:embed (all:)?)[^"'`\s:]+/g;
const COMMENT = /^\s*(\/\/(?!go:embed)|\/?\*|#(?!!?\[))/;

/** For each of the Markdown files that the project builds, tests or includes, how that shows. */
export async function markdownUse(root: Folder, checks: Check[], paths: string[]) {
  const reader = checks.find((check) =>
    !["lint", "format", "other"].includes(check.kind) && readsMarkdown(stepsOfCheck(check, root))
  );
  const packages = new Set(checks.map(({ folder }) => folder));
  /** The names of the folders between a file and its package. */
  function foldersOf(file: string): string[] {
    const above = pathsUp(file).slice(1);
    return above.slice(0, above.findIndex((f) => !f || packages.has(f))).map((f) => basename(f));
  }
  const folders = paths.flatMap(foldersOf);
  const matches = reader ? [] : await search(root.absolute(), [...SPELLINGS, ...new Set(folders)]);
  const code = matches.filter(({ path, line }) =>
    !COMMENT.test(line) && !MARKDOWN_BYSTANDERS.test(path) &&
    (isCodeFile(path) || SCRIPT.test(path) ||
      TEST_SETTINGS.test(path) && /doctest|markdown-docs|codeblocks/.test(line))
  ).map(({ path, line }) => ({ path, line: line.replace(/https?:\/\/\S+/g, "") }));
  const general = code.find(({ line }) => ANY_FILE.test(line));

  function useOf(file: string): string | undefined {
    if (liesAmongCode(file)) return "it lies among the code";
    if (reader) return `\`${reader.run}\` may read it`;
    const above = foldersOf(file);
    const namesFolder = (line: string) =>
      line.match(QUOTED)?.some((text) => above.includes(basename(text.replace(/[/*]+$/, ""))));
    const user = general ??
      code.find(({ line }) => line.includes(basename(file)) || namesFolder(line));
    return user && `${user.path} may read it`;
  }
  return new Map(paths.map((path) => [path, useOf(path)]));
}

export function readsMarkdown(steps: Step[]): boolean {
  return steps.some(({ args }) => MARKDOWN_READER.test(args.join(" ")));
}

export function liesAmongCode(document: string): boolean {
  return isTestFile(document) || CONTENT.test(document) && !FOR_PEOPLE.test(document);
}

/** Of files such as a licence, those that no code or command names. */
export async function unreadAmong(
  root: Folder,
  checks: Check[],
  paths: string[],
): Promise<string[]> {
  const commands = checks.flatMap((check) => stepsOfCheck(check, root)).map(({ args }) =>
    args.join(" ")
  );
  const nameOf = (path: string) => path.startsWith(".") ? path.split("/")[0] : basename(path);
  const lines = (await search(root.absolute(), [...new Set(paths.map(nameOf))]))
    .filter(({ path, line }) =>
      (isCodeFile(path) || SCRIPT.test(path)) && !COMMENT.test(line) &&
      !MARKDOWN_BYSTANDERS.test(path)
    ).map(({ line }) => line);
  return paths.filter((path) =>
    !(INERT_BUT_LINTED.test(path) && commands.some((command) => LINTS_ANY_FILE.test(command))) &&
    ![...commands, ...lines].some((line) => line.includes(nameOf(path)))
  );
}
