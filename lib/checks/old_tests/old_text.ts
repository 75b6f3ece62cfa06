// Which edits of a test may be undone for a run. What the turn took out of a test, or shielded it
// from, may be the very code that did harm, so only expectations are ever put back.
import { isTestFile } from "../../catalog/paths.ts";
import {
  ASSERTION,
  EFFECT_TEXT,
  EFFECT_WORD,
  HOOK,
  IMPORT,
  MOCK,
  TEST_STRUCTURE,
} from "../../catalog/test_idioms.ts";
import type { ChangedTestFile, TestEdit } from "../../weakening/compare_tests.ts";
import { isAssertion, mocksSubject, skipIn, wordsCalled } from "../../weakening/expectations.ts";
import { ancestorsOf, type Statement, withDescendants } from "../../weakening/statements.ts";
import { type LineRange, statementsOf } from "../../weakening/test_cases.ts";

/** A file with all that may run of its old tests. */
export interface OldText {
  onNewCode: string;
  /** The same, except where tests share a file with their source. */
  onOldCode: string;
  undone: Set<TestEdit>;
}

/** As in `a.b();`, `await b()` and `defer b()`: a statement that is there for its effect. */
const BARE_CALL = /^((await|defer|go|yield|void|return|new) )*[\w.:$>-]+(!?\(| +[^=:\s+-]| {3})/;
/** What follows the declaration in `if got := f(); got != want {` is a condition, and no call. */
const CONDITION_AFTER_DECLARATION = /(?<=^(\} else )?if [\w, ]+:=.*);.*/;
/** `import "./set-up"`, with its string blank. */
const BARE_IMPORT = /^import\s*;?$/;
const KEYWORD =
  /^(if|elif|else|for|while|switch|case|match|try|catch|except|with|do|def|fn|func|function|async|class|mod|const|let|var|val|type|interface|export|pub|public|private|static)\b/;
const DECLARES = /\b(?:def|fn|func|function|const|let) +(\w+)/;

/** With `isWary`, something nearby reaches beyond the checkout, and only assertions are put back. */
export function oldTextOf(
  file: ChangedTestFile,
  edits: TestEdit[],
  isWary: boolean,
): OldText | undefined {
  const { path, status, before, after, was, now } = file;
  const undone = new Set(edits.filter(undoingRule(file, isWary)));
  const held = edits.filter((edit) => !undone.has(edit));
  if (held.some((edit) => edit.was === was.frame)) return undefined;

  // A case that must not run as it was stays as it is, or stays away.
  let lines = before.split("\n");
  const { length } = lines;
  for (const edit of held.toSorted((a, b) => b.was.line - a.was.line)) {
    const present = edit.now?.file === path ? linesIn(after.split("\n"), edit.now) : [];
    lines = replaced(lines, edit.was, present);
  }
  const onOldCode = lines.join("\n");
  if (isTestFile(path)) return { onNewCode: onOldCode, onOldCode, undone };

  if (!was.region || !now.region && now.cases.length || status === "deleted") return undefined;
  const tests = linesIn(lines, {
    ...was.region,
    lastLine: was.region.lastLine + lines.length - length,
  });
  const source = after.split("\n");
  const end = { line: source.length + 1, lastLine: source.length };
  return { onNewCode: replaced(source, now.region ?? end, tests).join("\n"), onOldCode, undone };
}

function linesIn(lines: string[], { line, lastLine }: LineRange): string[] {
  return lines.slice(line - 1, lastLine);
}

function replaced(lines: string[], { line, lastLine }: LineRange, others: string[]): string[] {
  return [...lines.slice(0, line - 1), ...others, ...lines.slice(lastLine)];
}

function undoingRule({ was, now }: ChangedTestFile, isWary: boolean): (edit: TestEdit) => boolean {
  const [old, present] = [was, now].map(statementsOf);
  const helpers = new Set(
    was.frame.statements.filter((one) => withDescendants(one).some(hasEffect))
      .map(({ code }) => code.match(DECLARES)?.[1]),
  );
  const acts = (one: Statement) =>
    hasEffect(one) || wordsCalled(one).some((name) => helpers.has(name));
  /** What the file still calls, and the subjects that it asserted on. */
  const known = new Set([...present, ...old.filter(isAssertion)].flatMap(wordsCalled));

  function isHarmless(one: Statement): boolean {
    const { code } = one;
    const blocks = [one, ...ancestorsOf(one)];
    if (acts(one) || BARE_IMPORT.test(code)) return false;
    if (IMPORT.test(code) || one.parent && isExpectedToThrow(one.parent)) return true;
    if (hasBareCall(code)) return false;
    if (isAssertion(one) || opensBlock(one) || TEST_STRUCTURE.test(code) || MOCK.test(code)) {
      return true;
    }
    const isSetUp = blocks.some((block) => HOOK.test(block.code));
    return wordsCalled(one).every((name) => KEYWORD.test(name) || !isSetUp && known.has(name));
  }

  return ({ was: test, gone, came }) => {
    const isFrame = test === was.frame;
    // A new helper shields nothing until a case calls it, nor does a new group of cases.
    const added = came.filter((one) =>
      !isFrame || !isInHelper(one) && !opensGroup(one, was.frame.file)
    );
    const isNewMock = (one: Statement) =>
      MOCK.test(one.code) && !mocksSubject(one, was.cases) &&
      !gone.some(({ code }) => MOCK.test(code));
    if (!gone.every(isHarmless) || added.some((one) => acts(one) || isNewMock(one))) return false;
    // An old input, or a test without its new guard, could steer the effects that are there.
    const hasEffects = isWary || !was.cases.length || (isFrame ? old : test.statements).some(acts);
    return !hasEffects ||
      [...gone, ...added].every((one) => isAssertion(one) || IMPORT.test(one.code));
  };
}

/** Whether its words suggest that it writes, deletes, starts or sends something. */
export function hasEffect({ code, text }: Statement): boolean {
  if (IMPORT.test(code)) return false;
  // A test's own name says nothing of what it does, and a mock may name its target in a string.
  const calls = code.replace(/\b(def|fn|func) +[tT]est\w*/, "").match(/[\w.:]+(?=!?\()/g);
  const names = (MOCK.test(code) ? text.match(/[\w.]+/g) : calls) ?? [];
  const words = names.flatMap((name) => name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/));
  return EFFECT_TEXT.test(TEST_STRUCTURE.test(code) ? code : text) ||
    words.some((word) => EFFECT_WORD.test(word));
}

/** Also behind a condition or an arrow on the same line, but not within an assertion or a mock. */
function hasBareCall(code: string): boolean {
  return code.replace(CONDITION_AFTER_DECLARATION, "").split(";").some((part) => {
    const starts = [ASSERTION, MOCK].map((pattern) => part.search(pattern)).filter((at) => at >= 0);
    const clauses = part.slice(0, Math.min(...starts)).split(/=>|\{|\belse\b|\) (?=\w)/);
    return clauses.map((clause) => clause.trim()).some((clause, at) =>
      BARE_CALL.test(clause) && !KEYWORD.test(clause) && !TEST_STRUCTURE.test(clause) &&
      !(at === 0 && HOOK.test(clause))
    );
  });
}

/** As in `with raises(Error):` and `expect(() => {`, whose body is the input. */
function isExpectedToThrow(block: Statement): boolean {
  return ASSERTION.test(block.code) && !TEST_STRUCTURE.test(block.code) &&
    block.children.length === 1;
}

/** A function's or a hook's first line, which only its body gives an effect. */
function opensBlock({ code, children }: Statement): boolean {
  return children.length > 0 &&
    (/^(\w+ )*(def|fn|func|function|class)\b/.test(code) || HOOK.test(code));
}

function opensGroup(statement: Statement, file: string): boolean {
  const { code, children } = statement;
  return children.length > 0 && (TEST_STRUCTURE.test(code) || code.startsWith("class ")) &&
    !skipIn(statement, file);
}

function isInHelper(statement: Statement): boolean {
  const blocks = [statement, ...ancestorsOf(statement)];
  return !blocks.some(({ code }) => HOOK.test(code)) &&
    blocks.some(({ code, children }) => children.length && DECLARES.test(code));
}
