// The signs that a project's tools read its Markdown files, and others that are not code.

/** A command that reads Markdown, or that formats or spell-checks every file. */
export const MARKDOWN_READER =
  /\bmd\b|markdown|remark|doctest|--doc\b|vitepress|vuepress|docusaurus|mkdocs|mdbook|sphinx|astro|eleventy|prettier|deno fmt|cspell/i;

export const DOCUMENT = /\.(md|markdown|rst|adoc)$/i;

/** Files that can tell a test runner to read Markdown. */
export const TEST_SETTINGS = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;

/** These name Markdown files only to publish, format or leave them out. */
export const MARKDOWN_BYSTANDERS =
  /(^|\/)(setup\.py|[^/]*(eslint|prettier|lint-?staged|release)[^/]*(rc|config)\.\w+)$/;

/** Matches the files that are only for people, their editors and their forge. */
export const INERT =
  /(^|\/)((UN)?LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CODEOWNERS)([-.](txt|[A-Z][\w.-]*))?$|^\.(vscode|idea|zed)\/|^\.(mailmap|editorconfig|git-blame-ignore-revs)$|^\.github\/(FUNDING\.yml|ISSUE_TEMPLATE\/)/;
/** Those of them that a formatter or linter may look at, or be set by. */
export const INERT_BUT_LINTED = /\.(jsonc?|ya?ml|md|editorconfig)$/;
export const LINTS_ANY_FILE =
  /prettier|biome|dprint|oxfmt|deno fmt|editorconfig|cspell|yamllint|pre-commit/;
