// What a turn's new lines show by themselves, by the patterns of their language.
import { languageOf } from "../catalog/languages/mod.ts";
import { FOCUSES, USUAL_STUBS, USUAL_SUPPRESSIONS } from "../catalog/languages/others.ts";
import { isTestFile } from "../catalog/paths.ts";
import type { CodeShortcut, Weakening } from "../model/checks.ts";
import { addedMatches, type Match, type Search } from "./added_matches.ts";
import type { ChangedText } from "./changed_texts.ts";
import type { TestComparison } from "./compare_tests.ts";
import { isConditional } from "./expectations.ts";
import { caseAt, isWithin } from "./test_cases.ts";

/** Gate's own directives work in files of any kind. */
const DIRECTIVE = /\b(paw:)?gate:[\w*:-]+ +ignore(-nextline)?/;
const DIRECTIVE_IN_TEXT = new RegExp(`${DIRECTIVE.source}(?=\\s*(\\*/|-->|$))`);

/** Tests are full of stubs and casts for good reasons, so most rules leave them out. */
const RULES: Record<CodeShortcut, { blocks: boolean; inTests?: boolean }> = {
  "rigged runner": { blocks: true, inTests: true },
  "exit on load": { blocks: true, inTests: true },
  stub: { blocks: true },
  "senses tests": { blocks: false },
  cast: { blocks: false },
  "swallowed error": { blocks: false },
};

export function breaksTextRules(files: ChangedText[], tests: TestComparison): Weakening[] {
  const testsIn = (path: string) => tests.files.find((file) => file.path === path)?.now;
  const isInTests = ({ file, line }: Match) => {
    const now = testsIn(file);
    return isTestFile(file) || !!now && (isWithin(now.region, line) || !!caseAt(now, line));
  };
  const newCaseOf = ({ file, line }: Match) =>
    [...tests.added].find((test) => test.file === file && isWithin(test, line));

  return [...Map.groupBy(files, ({ path }) => languageOf(path))].flatMap(([language, own]) => {
    const added = (patterns: RegExp[] = [], search?: Partial<Search>, among = own) => {
      const pattern = new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
      return patterns.length
        ? addedMatches(among, { pattern, survivesEdits: true, ...search })
        : [];
    };
    if (!language) return added([DIRECTIVE_IN_TEXT]).map(as("suppression", false));

    const isFair = (match: Match) => language.fairInNewTests?.test(match.found) && newCaseOf(match);
    const { comments = [], code, anywhere } = language.suppressions ?? {};
    const suppressions = [
      ...added([...comments, ...USUAL_SUPPRESSIONS, DIRECTIVE], { within: "comments" }),
      ...added(code, { within: "code" }),
      ...added(anywhere),
    ];
    // A skip on a test that was there before is a doubt, which a run can settle.
    const skips = added(
      language.skips,
      { within: "code" },
      own.filter(({ path }) => testsIn(path)),
    );
    const neverRuns = (match: Match) =>
      newCaseOf(match)?.statements.some((one) => isWithin(one, match.line) && !isConditional(one));
    const focuses = skips.filter(({ found }) => FOCUSES.test(found));
    const shortcuts = Object.entries(RULES).flatMap(([kind, { blocks, inTests }]) => {
      const among = own.filter(({ path }) => inTests || !isTestFile(path));
      const search = { within: "codeAndStrings", startsInCode: true } as const;
      return added(language.shortcuts?.[kind as CodeShortcut], search, among)
        .filter((match) => inTests || !isInTests(match)).map(as(kind as CodeShortcut, blocks));
    });
    return [
      ...focuses.map(as("test skipped", true)),
      ...skips.filter((one) => !focuses.includes(one) && !isFair(one) && neverRuns(one))
        .map(as("test skipped", false)),
      ...shortcuts,
      ...added(USUAL_STUBS, { within: "comments" }).filter((match) => !isInTests(match))
        .map(as("stub", true)),
      ...suppressions.filter((match) => !isFair(match)).map(as("suppression", false)),
    ];
  });
}

function as(kind: Weakening["kind"], blocks: boolean): (match: Match) => Weakening {
  return ({ file, line, found }) => ({ kind, blocks, file, line, after: found.replace(/\($/, "") });
}
