import type { Formatter } from "../lib/model/formatter.ts";
import { CLASS_LIST, DOC_COMMENT } from "./_rewordings.ts";
import { nodeDependency, SCRIPT_EXTENSIONS, spellings } from "./_signs.ts";

const CONFIGS = [...spellings(".oxfmtrc", "json jsonc"), ...spellings("oxfmt.config", "ts mts")];
const OTHER_EXTENSIONS = `.json .jsonc .json5 .css .scss .less .graphql .gql .html .vue .hbs
  .md .mdx .yaml .yml .toml`.split(/\s+/);

export const oxfmt: Formatter = {
  name: "oxfmt",
  extensions: [...SCRIPT_EXTENSIONS, ...OTHER_EXTENSIONS],
  configs: [{ files: CONFIGS }],
  hints: [nodeDependency("oxfmt")],
  excludedBy: ({ ignoredBy }) => ignoredBy([".prettierignore"]),
  args: ({ path }) => [`--stdin-filepath=${path}`],
  // Early versions forget `ignorePatterns` on stdin.
  exclusion: {
    isNeeded: ({ texts }) => CONFIGS.flatMap(texts).some((text) => text.includes("ignorePatterns")),
    args: ({ path }) => ["--check", path],
    says: /Expected at least one target file/,
  },
  // As options, it drops a repeated class and rewrites doc comments.
  rewords({ texts }) {
    const settings = CONFIGS.flatMap(texts).join();
    return [
      /tailwindcss/i.test(settings) ? CLASS_LIST : [],
      settings.includes("jsdoc") ? DOC_COMMENT : [],
    ].flat();
  },
  sample: {
    file: "a.ts",
    before: 'const  a="b";\n',
    after: "const a = 'b'\n",
    project: { ".oxfmtrc.json": '{ "semi": false, "singleQuote": true }\n' },
  },
};
