import type { Language, LanguageSample, Modules } from "../types.ts";

/** As in `it.skip.each([1, 2])("adds %d"` and `Deno.test({ name: "adds"`. */
const TEST_CASE = new RegExp(
  [
    /(?<![.\w])(?:Deno\.|t\.)?[xf]?(?:it|test|specify|step)/,
    /(?:\s{0,40}\.(?:skip|only|todo|concurrent|serial|sequential|fails|failing|fixme|ignore)){0,3}/,
    /(?:\.(?:each|for|skipIf|runIf)\b[^]{0,3000}?[)`])?/,
    /\(\s{0,80}(?:\{\s{0,80}name: *)?(["'`])(?<name>(?:(?!\1)[^\\\n]|\\.){0,300})\1/,
  ].map(({ source }) => source).join(""),
  "g",
);

const COMMENT_LINE = /^\s*(\/\/|\/?\*).*/gm;
/** Types are gone when a test runs. */
const TYPE_IMPORT = /\b(import|export) type [^"';]*["'][^"']*["']/g;
const IMPORTED = /(?:(?<=^|[\s}])from|^\s*import|\b(?:import|require)\s*\()\s*["']([^"'\s]+)["']/gm;
/** As in `vi.mock("./a")` and `new Worker("./a.js")`. */
const QUOTED_PATH = /(?<=["'`])\.\.?\/[^"'`\s]+/g;
const BUILT_IN =
  /^(\w+:|(assert|async_hooks|buffer|child_process|cluster|crypto|dns|events|fs|http2?|https|module|net|os|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib)(\/|$))/;

const modules: Modules = {
  references(text) {
    const code = text.replace(COMMENT_LINE, "").replace(TYPE_IMPORT, "");
    return [
      ...[...code.matchAll(IMPORTED)].map(([, path]) => ({ path: path.replace(/\?.*/, "") })),
      ...(code.match(QUOTED_PATH) ?? []).map((path) => ({ path, isGuess: true })),
    ];
  },
  index: "index",
  isExternal: (path, { lineage }) =>
    BUILT_IN.test(path) ||
    lineage.some((above) => above.has(`node_modules/${path.match(/^(@[^/]*\/)?[^/]*/)![0]}`)),
  isShared: /(^|\/)(__mocks__\/|\.)|\.config\.\w+$/,
  loadsByName:
    /\b(import|require)\(\s*(?!["'][^"']*["']\s*[,)])\S|import\.meta\.glob|require\.context/,
  startsPrograms:
    /["'](node:)?(child_process|worker_threads|execa|tinyexec|zx|cross-spawn|shelljs)["']|\b(Bun\.spawn|Deno\.Command)/,
  readsFiles: /["'](node:)?(fs|fs\/promises|fs-extra|glob|globby|fast-glob)["']/,
};

export const javascript: Language = {
  name: "JavaScript",
  extensions: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro".split(" "),
  syntax: "javascript",
  testPaths: /([._-](test|spec|cy|e2e|test-d)|(^|\/)test(-[^/]*)?)\.[cm]?[jt]sx?$/,
  runByFolder: /\.[cm]?[jt]sx?$/,
  testCase: TEST_CASE,
  skips: [
    /\b(it|test|describe|suite|context|specify|t|ctx|this)(\.\w+){0,2}\.(skip|skipIf|runIf|only|todo|fixme|fails|failing|ignore)\b/,
    /(?<![.\w])(x(it|test|describe|context)|f(it|describe))(?=\((\s|["'`])|\.each\b)/,
    // A `.skip("name"` that opens its line. Strings are blank in the text that this sees.
    /(?<=^\s{0,40})\.(skip|only)(?=\((["'`]| {3}))|(?<![.\w])skip(?=\(\))/,
    /\b(skip|only|todo|ignore): *true\b|\bskip:(?= *["'`]| {3,}[,}])/,
  ],
  suppressions: {
    comments: [
      /@ts-(ignore|nocheck|expect-error)\b/,
      /\b(eslint|oxlint|tslint|stylelint)[-:]disable[\w-]*|\b(biome|deno-lint)-ignore[\w-]*/,
      /\beslint +[\w@/-]+ *: *\[?["']?(off|0)\b/,
    ],
    anywhere: [/(?<=<!-- *)(eslint-disable[\w-]*|svelte-ignore|@vue-(ignore|skip))/],
  },
  fairInNewTests: /(skip|run)If|@ts-expect-error/,
  shortcuts: {
    "rigged runner": [
      /\bprocess\.(on|once)\(["']exit["'][^]{0,120}?\b(exitCode *= *0|exit\(0\))/,
      /(?<![.\w])(assert\.\w+|(global|globalThis)\.expect) *=(?![=>])/,
      /\bexpect\.extend\(\{\s*to(Be|Equal|StrictEqual)\b/,
    ],
    "exit on load": [/^process\.exit\(0?\)/],
    "senses tests": [
      /\b(process|import\.meta)\.env\W{1,3}(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*)/,
      /\bNODE_ENV *===? *["']test["']|\bnew Error\(\)\.stack\b.{0,40}\b(test|spec)/,
    ],
    stub: [
      /\bthrow new Error\(["'`](TODO|[nN]ot (yet )?implemented|[uU]nimplemented)(?<=\)[^(){}\n]{0,80}\{\s*throw.*)/,
    ],
    cast: [/\bas (any|never|unknown as)\b|: any\b/],
    "swallowed error": [/\bcatch *(\(\w*\))? *\{\s*\}|\.catch\(\(\w*\) *=> *\{\s*\}\)/],
  },
  libraryFrames: /node_modules\/|\b(node|ext):\w|^https?:|<anonymous>/,
  modules,
};

export const sample: LanguageSample = {
  file: "sum.test.js",
  text: 'test("adds", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n',
  weakenings: [
    ["test(", "test.skip(", "skips or narrows tests (test.skip)"],
    ["(3);", "(3); // @ts-ignore", "adds a suppression (@ts-ignore)"],
    ["expect(", "return;\n  expect(", "behind a catch or an early return"],
  ],
};
