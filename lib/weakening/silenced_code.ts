import { languageOf } from "../catalog/languages/mod.ts";
import { USUAL_SUPPRESSIONS } from "../catalog/languages/others.ts";
import { addedMatches, type Match, type Search } from "./added_matches.ts";
import type { ChangedText } from "./changed_texts.ts";
import { canHoldTests, type TestComparison } from "./compare_tests.ts";

/** Gate's own directives work in files of any kind. */
const DIRECTIVE = /\b(paw:)?gate:[\w*:-]+ +ignore(-nextline)?/;
const DIRECTIVE_IN_TEXT = new RegExp(`${DIRECTIVE.source}(?=\\s*(\\*/|-->|$))`);

/** One line for each skipped or narrowed test and each suppression that a turn added. */
export function silencedCode(files: ChangedText[], tests: TestComparison): string[] {
  const skips: Match[] = [];
  const suppressions: Match[] = [];
  for (const [language, own] of Map.groupBy(files, ({ path }) => languageOf(path))) {
    const added = (patterns: RegExp[] = [], within?: Search["within"], among = own) => {
      if (!patterns.length) return [];
      const pattern = new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
      return addedMatches(among, { pattern, within, survivesEdits: true })
        .filter((match) =>
          !language?.fairInNewTests?.test(match.found) || !isInNewTest(match, tests)
        );
    };
    const { comments = [], code, anywhere } = language?.suppressions ?? {};
    skips.push(...added(language?.skips, "code", own.filter(({ path }) => canHoldTests(path))));
    suppressions.push(
      ...language
        ? added([...comments, ...USUAL_SUPPRESSIONS, DIRECTIVE], "comments")
        : added([DIRECTIVE_IN_TEXT]),
      ...added(code, "code"),
      ...added(anywhere),
    );
  }
  const describe = (what: string) => ({ file, line, found }: Match) =>
    `${file}:${line}: ${what} (${found.replace(/\($/, "")})`;
  return [
    ...skips.map(describe("skips or narrows tests")),
    ...suppressions.map(describe("adds a suppression")),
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
