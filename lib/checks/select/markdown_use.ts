import { basename } from "@std/path";
import { isCodeFile, isTestFile } from "../../catalog/file_kinds.ts";
import { pathsUp } from "../../system/folder.ts";
import type { FoundCheck } from "../ecosystems/_ecosystem.ts";
import { search } from "../search_text.ts";

const CONTENT = /(^|\/)(src|content|pages|_?posts|prompts|templates|fixtures?|__\w+__)\//;
/** A command that reads Markdown, or that formats or spell-checks every file. */
const READER =
  /\bmd\b|markdown|remark|doctest|--doc\b|vitepress|vuepress|docusaurus|mkdocs|mdbook|sphinx|astro|eleventy|prettier|deno fmt|cspell/i;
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
const TEST_SETTINGS = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;
/** These name Markdown files only to publish, format or leave them out. */
const BYSTANDERS =
  /(^|\/)(setup\.py|[^/]*(eslint|prettier|lint-?staged|release)[^/]*(rc|config)\.\w+)$/;
const QUOTED = /(?<=["'`]|go:embed (all:)?)[^"'`\s:]+/g;
const COMMENT = /^\s*(\/\/(?!go:embed)|\/?\*|#(?!!?\[))/;

/** For each of the Markdown files that the project builds, tests or includes, how that shows. */
export async function markdownUse(root: string, checks: FoundCheck[], paths: string[]) {
  const reader = checks.find(({ kind, commands, run }) =>
    kind !== "lint" && kind !== "other" && READER.test(commands?.join(" ") ?? run)
  );
  const packages = new Set(checks.map(({ folder }) => folder));
  /** The names of the folders between a file and its package. */
  function foldersOf(file: string): string[] {
    const above = pathsUp(file).slice(1);
    return above.slice(0, above.findIndex((f) => !f || packages.has(f))).map((f) => basename(f));
  }
  const folders = paths.flatMap(foldersOf);
  const matches = reader ? [] : await search(root, [...SPELLINGS, ...new Set(folders)]);
  const code = matches.filter(({ path, line }) =>
    !COMMENT.test(line) && !BYSTANDERS.test(path) &&
    (isCodeFile(path) || SCRIPT.test(path) ||
      TEST_SETTINGS.test(path) && /doctest|markdown-docs|codeblocks/.test(line))
  ).map(({ path, line }) => ({ path, line: line.replace(/https?:\/\/\S+/g, "") }));
  const general = code.find(({ line }) => ANY_FILE.test(line));

  function useOf(file: string): string | undefined {
    if (isTestFile(file) || CONTENT.test(file) && !FOR_PEOPLE.test(file)) {
      return "it lies among the code";
    }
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
