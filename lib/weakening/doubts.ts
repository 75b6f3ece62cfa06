// The edits of existing tests that may change what they expect, as far as their text shows.
import { basename, extname } from "@std/path";
import { isCodeFile } from "../catalog/languages/mod.ts";
import { hasTestName, isManifest, isTestFile } from "../catalog/paths.ts";
import { splitSource } from "../catalog/split_source.ts";
import {
  EXPECTED_OUTPUT,
  HOOK,
  IMPORT,
  MOCK,
  TEST_STRUCTURE,
  testOfSnapshot,
} from "../catalog/test_idioms.ts";
import type { Weakening } from "../model/checks.ts";
import { differingLines, lineHolding, surplus } from "../text/lines.ts";
import type { ChangedText } from "./changed_texts.ts";
import type { TestComparison, TestEdit } from "./compare_tests.ts";
import {
  countGuarded,
  isAssertion,
  isConditional,
  isData,
  isExactAssertion,
  isExpectation,
  mocksSubject,
  skipIn,
} from "./expectations.ts";
import { ancestorsOf, essence, type Statement, wordsIn } from "./statements.ts";
import { bodyOf, isWithin } from "./test_cases.ts";

/** An edit that a run of the test as it was can settle. */
export interface Doubt {
  /** What the text alone makes of it. */
  weakening: Weakening;
  /** Without a run that fails, there is nothing to tell. */
  isFaint?: boolean;
  /** Other tests have come that may do the work of a removed one. */
  isReplaced?: boolean;
  /** The edit of code, or else the changed file of test data. */
  edit?: TestEdit;
  file: ChangedText;
}

const MIN_NAME_CHARS = 4;

/** Says whether a word left the source in this turn. */
type HasLeft = (word: string) => boolean;

/** The statements of an edit that bear on what a test finds. */
type Difference = Pick<TestEdit, "gone" | "came">;

export function findDoubts(files: ChangedText[], tests: TestComparison): Doubt[] {
  const data = files.filter(({ path, status }) =>
    status !== "added" && !isCodeFile(path) && !isManifest(path) &&
    (isTestFile(path) || testOfSnapshot(path))
  );
  let departed: Set<string> | undefined;
  const hasLeft = (word: string) => (departed ??= departedWords(files, tests)).has(word);
  return [
    ...tests.edits.flatMap((edit) => doubtIn(edit, tests, hasLeft) ?? []),
    ...data.flatMap((file) => doubtInData(file, files) ?? []),
  ];
}

function doubtIn(edit: TestEdit, tests: TestComparison, hasLeft: HasLeft): Doubt | undefined {
  const { file, was, now } = edit;
  const difference = was.name === undefined ? bearingOnCases(edit, tests, hasLeft) : edit;
  const { gone, came } = difference;
  // In a file where no case is recognised, the whole is the test.
  const isRemoved = !now || !file.was.cases.length && !now.statements.length && gone.length > 0;
  const judged = isRemoved
    ? judgeRemoval(edit, tests, hasLeft)
    : judgeEdit(edit, difference, hasLeft);
  if (!judged) return undefined;
  const { isFaint, isReplaced, ...found } = judged;
  const [before, after] = [gone, came].map((statements) => {
    const telling = statements.filter(isRemoved ? isAssertion : isExpectation);
    return (telling.length || isRemoved ? telling : statements).map(({ text }) => text).join("\n");
  });
  const place = { file: (now ?? was).file, line: isRemoved ? undefined : (came[0] ?? now).line };
  const weakening = {
    ...place,
    name: was.name,
    blocks: false,
    ...differingLines(before, after),
    ...found,
  };
  return { edit, file, isFaint, isReplaced, weakening };
}

type Judgement =
  & Pick<Weakening, "kind">
  & Partial<Weakening>
  & Pick<Doubt, "isFaint" | "isReplaced">;

function judgeRemoval(
  { file, was, gone }: TestEdit,
  tests: TestComparison,
  hasLeft: HasLeft,
): Judgement {
  const isReplaced =
    [...tests.added].some((test) => test.file === was.file || file.status === "deleted") ||
    tests.edits.some((other) => other.file === file && other.was.name && other.came.length);
  const mentions = was.name === undefined || file.status === "deleted"
    ? file.was.frame.statements
    : [];
  const kind = speaksOf([...gone, ...mentions], hasLeft)
    ? "test left with its subject"
    : "test removed";
  return { kind, isReplaced, isFaint: was.name === undefined && !hasTestName(was.file) };
}

function judgeEdit(
  edit: TestEdit,
  { gone, came }: Difference,
  hasLeft: HasLeft,
): Judgement | undefined {
  const { file, was, now = was } = edit;
  const [oldSkips, skips] = [gone, came].map((all) => all.filter((one) => skipIn(one, was.file)));
  if (skips.length > oldSkips.length) {
    const [skip] = skips;
    const marker = { line: skip.line, before: "", after: skipIn(skip, was.file) };
    return { kind: "test skipped", blocks: !isConditional(skip), ...marker };
  }
  const [earlier, guarded] = [was, now].map(countGuarded);
  const isNowBehind = (guard: "caught" | "condition") =>
    was.name !== undefined && guarded[guard] > earlier[guard] && guarded.free < earlier.free;
  if (isNowBehind("caught")) return { kind: "test guarded", blocks: true };

  const cases = was.name === undefined ? file.now.cases : [now];
  const isMocked = came.some((one) => mocksSubject(one, cases)) &&
    !was.statements.some((one) => mocksSubject(one, cases));
  const isLoosened = isMocked || isNowBehind("condition") ||
    dropsExpectation(gone, came) && !speaksOf(gone, hasLeft);
  if (isLoosened) return { kind: "test loosened" };

  if (!gone.length && came.every((one) => isAssertion(one) || bindsNewName(one, edit))) {
    return undefined;
  }
  const lost = lostTokens(gone, came);
  const isRenamed = (word: string) =>
    came.length > 0 && hasLeft(word) && gone.some(({ code }) => code.includes(word));
  if (lost.length && lost.every(isRenamed)) return undefined;
  const expected = gone.filter(isExpectation);
  return { kind: "test changed", isFaint: !lostTokens(expected, came).length };
}

function speaksOf(statements: Statement[], hasLeft: HasLeft): boolean {
  return statements.some(({ text }) => wordsIn(text).some(hasLeft));
}

/** Of the edits around a file's cases, those that can change what an existing case finds. */
function bearingOnCases(edit: TestEdit, tests: TestComparison, hasLeft: HasLeft): Difference {
  const { file } = edit;
  const kept = file.now.cases.filter((test) => !tests.added.has(test));
  const isSupport = !file.was.cases.length;
  if (!isSupport && !kept.length) return { gone: [], came: [] };
  const present = tests.files.flatMap(({ now }) => now.frame.statements).map(({ text }) => text);
  const remaining = new Set(present.map(essence));
  /** The cases still call what it imported, and now get that from elsewhere. */
  function isSwapped({ text }: Statement): boolean {
    const [source = ""] = text.match(/(?<=["']).+(?=["'])|(?<=^from )\S+/) ?? [];
    const names = wordsIn(text.replace(source, "")).slice(1);
    return !present.some((other) => other.includes(source)) && !wordsIn(source).some(hasLeft) &&
      kept.some((test) => names.some((name) => bodyOf(test).includes(`${name}(`)));
  }
  const isCode = ({ code }: Statement) => !IMPORT.test(code) && !TEST_STRUCTURE.test(code);
  const gone = edit.gone.filter((one) =>
    IMPORT.test(one.code) ? isSwapped(one) : isCode(one) && !remaining.has(essence(one.text)) &&
      (!isSupport || isExpectation(one) || !file.now.frame.statements.length)
  );

  const holders = new Set(kept.flatMap(({ statements }) => ancestorsOf(statements[0])));
  const reachesKept = (one: Statement) =>
    isSupport || holders.has(one) ||
    !one.children.length &&
      ancestorsOf(one).every((above) => holders.has(above) || HOOK.test(above.code));
  const came = edit.came.filter((one) =>
    skipIn(one, file.path)
      ? reachesKept(one) && !(isSupport && isConditional(one))
      : mocksSubject(one, kept) || gone.length > 0 && isCode(one)
  );
  return { gone, came };
}

/** As in `const other = parse("b")`, where the test did not know `other`. */
function bindsNewName({ code }: Statement, { was }: TestEdit): boolean {
  const [, name] = code.match(/^(?:(?:const|let|var|val|mut) )*(\w+)(?:: .+?|, \w+)? :?= /) ?? [];
  return !!name && !MOCK.test(code) && !wordsIn(bodyOf(was)).includes(name);
}

/** An assertion or a table's row went, and nothing as exact came. */
function dropsExpectation(gone: Statement[], came: Statement[]): boolean {
  if (gone.some(isExactAssertion)) return !came.some(isExactAssertion) && came.every(isNoCall);
  if (!came.length) {
    return gone.some((one) => isAssertion(one) || isData(one) && one.text.endsWith(","));
  }
  return gone.every(({ code }) => TEST_STRUCTURE.test(code)) && !lostTokens(came, gone).length &&
    lostTokens(gone, came).some((token) => /\w/.test(token));
}

/** A new call of a helper may hold the assertions that went. */
function isNoCall(statement: Statement): boolean {
  return isAssertion(statement) || TEST_STRUCTURE.test(statement.code) ||
    !/^(await )?\w+\(/.test(statement.code) || /^(print|console|puts)/.test(statement.code);
}

/** The words and operators of the first statements that the others lack. */
function lostTokens(gone: Statement[], came: Statement[]): string[] {
  const [old, present] = [gone, came].map((statements) =>
    statements.flatMap(({ text }) => text.match(/[\p{L}\d_]+|[^\s\w"'`;,(){}]/gu) ?? [])
  );
  return surplus(old, present);
}

/** The words that the turn took out of its source files, and that none of its files still holds. */
function departedWords(files: ChangedText[], tests: TestComparison): Set<string> {
  const wordsOf = (path: string, text: string) =>
    wordsIn(isCodeFile(path) ? splitSource(path, text).codeAndStrings : text);
  const departed = new Set(
    files.filter(({ path }) => !isTestFile(path) && !/\.(md|txt)$/.test(path)).flatMap((file) => {
      const { path, status, before } = file;
      const inline = tests.files.find((one) => one.path === path)?.was.cases ?? [];
      const source = before.split("\n").filter((_, at) =>
        !inline.some((test) => isWithin(test, at + 1))
      );
      const stem = status === "deleted" ? wordsIn(basename(path, extname(path))) : [];
      return [...stem, ...wordsOf(path, source.join("\n"))];
    }).filter((word) => word.length >= MIN_NAME_CHARS && !/^\d/.test(word)),
  );
  for (const { path, after } of files.filter(({ path }) => isCodeFile(path))) {
    // A function can go from a file that keeps its name.
    const withoutPaths = after.replace(/(["'])\.\.?\/[^"'\n]*\1/g, '""');
    for (const word of wordsOf(path, withoutPaths)) departed.delete(word);
  }
  return departed;
}

function doubtInData(file: ChangedText, files: ChangedText[]): Doubt | undefined {
  const { path, status, before, after } = file;
  if (status === "deleted" && files.some((other) => other.after === before)) return undefined;
  // A snapshot file gains an entry with each new test, and loses one with each that goes.
  const entries = (text: string) => text.trim().split(/\n\n(?=exports\[)|\n(?=# name: )/);
  const [old, present] = [before, after].map(entries);
  const isWhole = old.every((entry) => present.includes(entry)) ||
    !!after && present.every((entry) => old.includes(entry));
  if (isWhole) return undefined;
  const shown = differingLines(before, after);
  const line = lineHolding(after, shown.after.split("\n")[0]);
  const weakening = { kind: "expected output changed", file: path, line, blocks: false } as const;
  // Other files among the tests may be inputs, or prose about them.
  const isFaint = !EXPECTED_OUTPUT.test(path) && (!shown.before || path.endsWith(".md"));
  return { file, isFaint, weakening: { ...weakening, ...shown } };
}
