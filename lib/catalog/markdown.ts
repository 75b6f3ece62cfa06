// The signs that a project's tools read its Markdown files.

/** A command that reads Markdown, or that formats or spell-checks every file. */
export const MARKDOWN_READER =
  /\bmd\b|markdown|remark|doctest|--doc\b|vitepress|vuepress|docusaurus|mkdocs|mdbook|sphinx|astro|eleventy|prettier|deno fmt|cspell/i;

/** Files that can tell a test runner to read Markdown. */
export const TEST_SETTINGS = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;

/** These name Markdown files only to publish, format or leave them out. */
export const MARKDOWN_BYSTANDERS =
  /(^|\/)(setup\.py|[^/]*(eslint|prettier|lint-?staged|release)[^/]*(rc|config)\.\w+)$/;
