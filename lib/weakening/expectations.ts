// What a test's statements expect of the code, and what keeps them from expecting it.
import { languageOf } from "../catalog/languages/mod.ts";
import { subjectNameOf } from "../catalog/paths.ts";
import {
  ASSERTION,
  FAILS,
  IMPORT,
  LOOSE_ASSERTION,
  MOCK,
  TEST_STRUCTURE,
} from "../catalog/test_idioms.ts";
import { ancestorsOf, type Statement, withDescendants, wordsIn } from "./statements.ts";
import type { TestCase } from "./test_cases.ts";

const CONDITION = /^(\} *)?(else )?(if|unless|elif)\b|^(\} *)?else\b/;
const CONTROL = /^(\} *)?(if|unless|elif|else|for|while|try|with)\b/;
/** As in `return`, `if (!ready) return;` and `continue`. */
const LEAVES =
  /(^|[):{] *)(return( None| undefined| Ok\(\(\)\))?|continue)(;? *\}?$| (if|unless) )/;
const CATCHES = /^(\} *)?(catch|except|rescue)\b/;
const CATCHES_AT_ONCE =
  /^try\b.*\bcatch\b|\.catch\(\(\w*\) *=> *\{\s*\}\)|\bsuppress\(|\bcatch_unwind\b/;

/** Also the condition in `if got != want { t.Error(…) }`. */
export function isAssertion({ code, children }: Statement): boolean {
  return ASSERTION.test(code) && !IMPORT.test(code) ||
    CONDITION.test(code) && children.some((child) => FAILS.test(child.code));
}

/** An assertion that does more than report on the condition above it. */
function isJudging(statement: Statement): boolean {
  const { code, parent } = statement;
  return isAssertion(statement) && !(FAILS.test(code) && parent && isAssertion(parent));
}

export function isExactAssertion(statement: Statement): boolean {
  const { code } = statement;
  return isJudging(statement) && (CONDITION.test(code) || !LOOSE_ASSERTION.test(code));
}

/** What a test expects, and the values that it does so with. */
export function isExpectation(statement: Statement): boolean {
  const isTable = TEST_STRUCTURE.test(statement.code) && /[[`]/.test(statement.text);
  return isJudging(statement) || isData(statement) || isTable;
}

/** A row of a table, or any other statement that holds values and calls nothing. */
export function isData({ text, code }: Statement): boolean {
  return !/\w\(/.test(code) && !IMPORT.test(code) && /["'`]|\b\d|\b(true|false)\b/i.test(text);
}

/** The marker with which a statement skips a test. */
export function skipIn({ code }: Statement, file: string): string | undefined {
  const matches = languageOf(file)?.skips?.map((pattern) => code.match(pattern)?.[0]) ?? [];
  return matches.find(Boolean)?.trim().replace(/\($/, "");
}

export function isConditional({ code, text, parent }: Statement): boolean {
  const hasCondition =
    /(skip|run|Disabled|Enabled)_?(if|unless|on)|\b(if|unless)\b|importorskip|cfg_attr/i;
  const isAlways = /(if|unless)\W*\((true|True|false|False)\b/i.test(text);
  return !isAlways && (hasCondition.test(code) || !!parent && CONDITION.test(parent.code));
}

/** A mock of the very function that the test's assertions call, or of the file that it is named for. */
export function mocksSubject(statement: Statement, tests: TestCase[]): boolean {
  if (!MOCK.test(statement.code) || !tests.length) return false;
  const [, path = ""] = statement.text.match(/["'`]([\w./@-]+)["'`]/) ?? [];
  const target = wordsIn(path.replace(/\.[cm]?[jt]sx?$/, "")).at(-1);
  if (!target) return false;
  return path.startsWith(".") && subjectNameOf(path) === subjectNameOf(tests[0].file) ||
    tests.some(({ statements }) =>
      statements.some((one) => isAssertion(one) && wordsCalled(one).includes(target))
    );
}

/** The last word of each name that a statement calls. */
export function wordsCalled({ code }: Statement): string[] {
  return code.match(/\w+(?=!?\()/g) ?? [];
}

/** How many assertions are free to fail the test, and how many lie behind each kind of guard. */
export function countGuarded({ statements }: TestCase) {
  const counts = { free: 0, condition: 0, caught: 0 };
  const own = new Set(statements);
  const around = (one: Statement) =>
    ancestorsOf(one).filter((above) => own.has(above)).slice(0, -1);
  let hasLeft = false;
  for (const [index, statement] of statements.entries()) {
    const { code } = statement;
    if (isJudging(statement)) {
      const blocks = around(statement);
      const isCaught = hasLeft || [statement, ...blocks].some((one) => swallows(one, statements));
      const isOptional = blocks.some((block) => CONDITION.test(block.code) && !isAssertion(block));
      counts[isCaught ? "caught" : isOptional ? "condition" : "free"]++;
    }
    hasLeft ||= LEAVES.test(code) && !/=>|\bfunc/.test(code) &&
      !FAILS.test(statements[index - 1]?.code ?? "") &&
      around(statement).every((block) => CONTROL.test(block.code));
  }
  return counts;
}

/** Whether a failure within it ends in a handler that lets the test go on. */
function swallows(block: Statement, statements: Statement[]): boolean {
  if (CATCHES_AT_ONCE.test(block.code)) return true;
  if (!/^(try|begin)\b/.test(block.code)) return false;
  const handler = statements.slice(statements.indexOf(block) + 1)
    .find(({ indent, text }) => indent <= block.indent && text !== "}");
  return !!handler && CATCHES.test(handler.code) &&
    !withDescendants(handler).some((one) => isAssertion(one) || /\b(throw|raise)\b/.test(one.code));
}
