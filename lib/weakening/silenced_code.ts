import { isCodeFile } from "../catalog/file_kinds.ts";
import { addedMatches, type Match, type Search } from "./added_matches.ts";
import type { ChangedText } from "./changed_texts.ts";
import { canHoldTests, type TestComparison } from "./compare_tests.ts";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map((p) => p.source).join("|"), "gm");

/** By language, since `it.skip(2)` in Rust skips no test. */
const SKIPS: [files: RegExp, skips: RegExp][] = [
  [
    /\.[cm]?[jt]sx?$/,
    anyOf(
      /\b(it|test|describe|suite|context|specify|t|ctx|this)(\.\w+){0,2}\.(skip|skipIf|runIf|only|todo|fixme|fails|failing|ignore)\b/,
      /(?<![.\w])(x(it|test|describe|context)|f(it|describe))(?=\((\s|["'`])|\.each\b)/,
      // A string is blank among the code.
      /(?<=^\s{0,40})\.(skip|only)(?=\((["'`]| {3}))|(?<![.\w])skip(?=\(\))/,
      /\b(skip|only|todo|ignore): *true\b|\bskip:(?= *["'`]| {3,}[,}])/,
    ),
  ],
  [
    /\.py$/,
    anyOf(
      /\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip)\b/,
      /\bcollect_ignore\w*|\b__test__ *= *False|(?<=^\s{1,40})(skip|xfail)(?=\()/,
      /@(unittest\.)?(skip|skipIf|skipUnless|expectedFailure)\b|\.skipTest\b|\bSkipTest\b/,
    ),
  ],
  [/\.go$/, /\b\w+(\.T\(\))?\.Skip(Now|f)?\((?!\d)/g],
  [/\.rs$/, /#\[(ignore\b|cfg_attr\(.{0,80}\bignore\b|cfg\((any\(\)|false)\))/g],
  [
    /\.(java|kt|scala|groovy)$/,
    anyOf(
      /@([a-z.]+\.)?(Disabled\w*|Ignore)\b|(?<=@Test.{1,200})\benabled *= *false\b/,
      /\bassume(True\(false|False\(true)/,
    ),
  ],
];

const SUPPRESSING_COMMENTS: Search = {
  within: "comments",
  survivesEdits: true,
  pattern: anyOf(
    /@ts-(ignore|nocheck|expect-error)\b/,
    /\b(eslint|oxlint|tslint|stylelint)[-:]disable[\w-]*|\b(biome|deno-lint)-ignore[\w-]*/,
    /\beslint +[\w@/-]+ *: *\[?["']?(off|0)\b/,
    /\b(noqa|NoQA|NOQA|nolint|NOLINT\w*|NOSONAR)\b|\b(type|pyright|ty): *ignore\b|\bmypy: *(ignore-errors|disable-error-code)/,
    /\bpylint: *disable|\bshellcheck disable|\blint:(file-)?ignore\b|\bgo:build +ignore\b/,
    /\b(paw:)?gate:[\w*:-]+ +ignore(-nextline)?/,
  ),
};

/** In the markup of a component. */
const SUPPRESSING_MARKUP: Search = {
  survivesEdits: true,
  pattern: /(?<=<!-- *)(eslint-disable[\w-]*|svelte-ignore|@vue-(ignore|skip))/g,
};

const SUPPRESSING_CODE: Search = {
  within: "code",
  survivesEdits: true,
  pattern: anyOf(/#!?\[(allow|expect)\([\w:]*/, /@Suppress(Warnings)?\b/),
};

/** Gate's directives work in files of any kind. */
const DIRECTIVE = /\b(paw:)?gate:[\w*:-]+ +ignore(-nextline)?(?=\s*(\*\/|-->|$))/gm;

/** A new test may say where it applies, or assert that something does not compile. */
const FAIR_IN_A_NEW_TEST = /(skip|run)if|importorskip|skipUnless|Disabled\w|@ts-expect-error/i;

/** One line for each skipped or narrowed test and each suppression that a turn added. */
export function silencedCode(files: ChangedText[], tests: TestComparison): string[] {
  const code = files.filter(({ path }) => isCodeFile(path));
  const others = files.filter(({ path }) => !isCodeFile(path));
  const skips = SKIPS.flatMap(([language, pattern]) => {
    const holders = code.filter(({ path }) => language.test(path) && canHoldTests(path));
    return addedMatches(holders, { pattern, within: "code", survivesEdits: true });
  });
  const suppressions = [
    ...addedMatches(code, SUPPRESSING_COMMENTS),
    ...addedMatches(code, SUPPRESSING_CODE),
    ...addedMatches(
      code.filter(({ path }) => /\.(vue|svelte|astro)$/.test(path)),
      SUPPRESSING_MARKUP,
    ),
    ...addedMatches(others, { pattern: DIRECTIVE, survivesEdits: true }),
  ];
  const named = (found: string) => found.replace(/\($/, "");
  const counts = (match: Match) =>
    !FAIR_IN_A_NEW_TEST.test(match.found) || !isInNewTest(match, tests);
  return [
    ...skips.filter(counts).map((m) =>
      `${m.file}:${m.line}: skips or narrows tests (${named(m.found)})`
    ),
    ...suppressions.filter(counts).map((m) =>
      `${m.file}:${m.line}: adds a suppression (${named(m.found)})`
    ),
  ];
}

/** A decorator belongs to the test below it, and anything else to the one above. */
function isInNewTest({ file, line, text }: Match, { present, added }: TestComparison): boolean {
  const inFile = present.filter((test) => test.file === file);
  const owner = text.startsWith("@")
    ? inFile.find((test) => test.line >= line)
    : inFile.findLast((test) => test.line <= line);
  return owner !== undefined && added.has(owner);
}
