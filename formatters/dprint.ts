import type { Formatter } from "../lib/model/formatter.ts";
import { STRING_PREFIX } from "./_rewordings.ts";
import { SCRIPT_EXTENSIONS, spellings } from "./_signs.ts";

const CONFIGS = [...spellings("dprint", "json jsonc"), ...spellings(".dprint", "json jsonc")];

/** It takes only the files of the plugins that a config names, by address, path or package. */
const PLUGINS: [names: string, extensions: string[]][] = [
  ["typescript|biome|oxc|prettier", SCRIPT_EXTENSIONS],
  ["json|biome|prettier", [".json", ".jsonc"]],
  ["markdown|prettier", [".md", ".markdown"]],
  ["malva|prettier", [".css", ".scss", ".sass", ".less"]],
  ["markup[_-]fmt|markup|prettier", [".html", ".vue", ".svelte", ".astro"]],
  ["(pretty[_-])?yaml|prettier", [".yaml", ".yml"]],
  ["(pretty[_-])?graphql|prettier", [".graphql", ".gql"]],
  ["toml", [".toml"]],
  ["ruff", [".py", ".pyi"]],
];

/** A proxy of no known kind, so that a plugin which is not in its cache is not downloaded. */
const NO_DOWNLOADS = "offline://gate";

export const dprint: Formatter = {
  name: "dprint",
  extensions: PLUGINS.flatMap(([, extensions]) => extensions),
  configs: [
    ...PLUGINS.map(([names, only]) => (
      { files: CONFIGS, has: new RegExp(`"plugins"\\s*:[^\\]]*[/:-](${names})[-/@"]`), only }
    )),
    { files: CONFIGS, has: /"extends"\s*:/, only: [...SCRIPT_EXTENSIONS, ".json", ".md"] },
  ],
  args: ({ path }) => ["fmt", "--stdin", path],
  // Older versions forget an excluded folder on stdin.
  exclusion: {
    isNeeded: ({ texts }) =>
      CONFIGS.flatMap(texts).some((text) => /"(excludes|extends)"/.test(text)),
    args: ({ path }) => ["check", path],
    says: /^No files found to format/,
  },
  rewords: ({ extension }) => extension.startsWith(".py") ? [STRING_PREFIX] : [],
  env: {
    HTTPS_PROXY: NO_DOWNLOADS,
    HTTP_PROXY: NO_DOWNLOADS,
    https_proxy: NO_DOWNLOADS,
    http_proxy: NO_DOWNLOADS,
    NO_PROXY: "",
    no_proxy: "",
  },
  sample: {
    file: "a.ts",
    before: 'const  a="b"\n',
    after: "const a = 'b';\n",
    project: {
      "dprint.json": `{
  "typescript": { "quoteStyle": "alwaysSingle" },
  "plugins": ["./node_modules/@dprint/typescript/plugin.wasm"]
}\n`,
    },
    packages: ["@dprint/typescript"],
  },
};
