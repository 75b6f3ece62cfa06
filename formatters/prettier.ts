import type { Formatter } from "../lib/model/formatter.ts";
import { CLASS_LIST, DOC_COMMENT } from "./_rewordings.ts";
import { nodeDependency, preCommitHook, runsWithFlag, spellings } from "./_signs.ts";

const CONFIGS = [
  ".prettierrc",
  ...spellings(".prettierrc", "json yaml yml json5 toml js mjs cjs ts mts cts"),
  ...spellings("prettier.config", "js mjs cjs ts mts cts"),
];

// From `prettier --support-info`, less the endings that other languages use too, such as `.inc`.
const EXTENSIONS = `
  .js .jsx .mjs .cjs .js.flow .es6 .gs .jake .javascript .jscad .jsm .njs .pac .sjs .ssjs .xsjs .wxs
  .ts .tsx .mts .cts .vue .html .htm .hta .xht .xhtml .mjml .hbs .handlebars
  .css .scss .less .pcss .postcss .wxss .graphql .graphqls .gql
  .json .jsonc .json5 .json.example .avsc .geojson .topojson .gltf .har .importmap .mcmeta .sarif
  .webapp .webmanifest .hujson .code-snippets .code-workspace .sublime-project .sublime-settings
  .md .mdx .markdown .livemd .mdown .mdwn .mkd .mkdn .mkdown .ronn .yaml .yml .sublime-syntax`;
const FILE_NAMES = `
  .all-contributorsrc .arcconfig .babelrc .c8rc .clang-format .clang-tidy .clangd .gemrc .htmlhintrc
  .jscsrc .jshintrc .lintstagedrc .nycrc .prettierrc .releaserc .stylelintrc .swcrc .watchmanconfig
  CITATION.cff Jakefile README`;

const STYLE_FLAGS = `--config --no-config --single-quote --no-semi --use-tabs --tab-width
  --print-width --trailing-comma --arrow-parens --no-bracket-spacing --prose-wrap`;
/** `prettier --check . --ignore-path .eslintignore` */
const IGNORE_PATH = /\bprettier [^\n&|;]*?--ignore-path[ =](?:\.\/)?([\w./-]+)/g;

/** Well-known plugins that change more than layout, each with the text in which it does. */
const PLUGIN_REWORDINGS: [name: RegExp, text: RegExp][] = [
  [/plugin-(organize|sort)-imports/, /^\s*(import\b|export\s*(type\s*)?\{)[^"'()=;]*["'].*/gm],
  [/plugin-tailwindcss/, CLASS_LIST],
  [/plugin-(svelte|astro)/, /\b(\w+)=(?="?\{\1\})|(?<=:(\w+))="?\{\2\}/g],
  [/plugin-jsdoc/, DOC_COMMENT],
];

export const prettier: Formatter = {
  name: "prettier",
  extensions: EXTENSIONS.trim().split(/\s+/),
  fileNames: FILE_NAMES.trim().split(/\s+/),
  interpreters: ["node", "nodejs", "bun", "deno", "zx", "tsx", "ts-node"],
  extendedBy: [
    { files: CONFIGS, has: /plugins|parser/ },
    { files: ["package.json"], has: /prettier[-/]plugin-/ },
  ],
  configs: [
    { files: CONFIGS },
    // The key holds settings or the name of a shared config, where a dependency holds a version.
    { files: ["package.json"], has: /"prettier"\s*:\s*(\{|"(@|\.|[\w-]*prettier-config))/ },
    { files: ["package.yaml"], has: /^prettier:/m },
  ],
  hints: [nodeDependency("prettier"), { files: [".prettierignore"] }, preCommitHook("prettier")],
  unconfigured: "default",
  overriddenBy: runsWithFlag("prettier", STYLE_FLAGS),
  excludedBy({ texts, ignoredBy }) {
    const named = texts("package.json").flatMap((text) => [...text.matchAll(IGNORE_PATH)]);
    return ignoredBy([".prettierignore", ...named.map(([, name]) => name)]);
  },
  args: ({ path }) => ["--ignore-unknown", "--stdin-filepath", path],
  declinesSilently: true,
  rewords({ texts }) {
    const settings = ["package.json", ...CONFIGS].flatMap(texts).join();
    return PLUGIN_REWORDINGS.filter(([name]) => name.test(settings)).map(([, text]) => text);
  },
  hasWorker: true,
  read({ code, stdout }, input) {
    if (code) return undefined;
    // It keeps a BOM in a file, but drops one on stdin.
    const lostMark = input.startsWith("\uFEFF") && !stdout.startsWith("\uFEFF");
    return lostMark ? `\uFEFF${stdout}` : stdout;
  },
  sample: { file: "a.ts", before: "const  a:number=1\n", after: "const a: number = 1;\n" },
};
