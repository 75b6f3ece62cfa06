// What became of each test that a turn's files held before it.
import { isCodeFile } from "../catalog/languages/mod.ts";
import { isTestFile, staysATest } from "../catalog/paths.ts";
import { pairUp, unpaired } from "../text/pair_up.ts";
import type { ChangedText } from "./changed_texts.ts";
import { essence, type Statement, wordsIn } from "./statements.ts";
import { bodyOf, canHoldTests, readTestFile, type TestCase, type TestFile } from "./test_cases.ts";

export interface ChangedTestFile extends ChangedText {
  was: TestFile;
  now: TestFile;
}

/** A case that was changed or removed, or the changed code around a file's cases. */
export interface TestEdit {
  file: ChangedTestFile;
  was: TestCase;
  /** Under any name, and in any file. */
  now?: TestCase;
  gone: Statement[];
  came: Statement[];
}

export interface TestComparison {
  files: ChangedTestFile[];
  edits: TestEdit[];
  /** The cases that are no earlier test, moved, renamed or rewritten. */
  added: Set<TestCase>;
}

/** Tests that share this much of their text are one test, renamed. */
const SAME_TEST = 0.5;
const MAX_COMPARISONS = 250_000;

export function compareTests(changed: ChangedText[]): TestComparison {
  const holders = changed.filter(({ path }) => canHoldTests(path) && isCodeFile(path));
  const files = holders.map((file) => ({
    ...file,
    was: readTestFile(file.path, file.before),
    now: readTestFile(file.path, isSetAside(file, holders) ? "" : file.after),
  }));
  const [earlier, present] = [files.flatMap((f) => f.was.cases), files.flatMap((f) => f.now.cases)];
  const shapes = new Map([...earlier, ...present].map((test) => [test, essence(bodyOf(test))]));
  const pairs = pairUp<TestCase, TestCase, TestCase>(earlier, present, [
    (test) => `${test.file}\n${test.name}\n${shapes.get(test)}`,
    ({ file, name }) => `${file}\n${name}`,
    (test) => shapes.get(test),
    ({ name }) => name,
  ]);
  const added = new Set(present);
  for (const test of pairs.values()) added.delete(test);
  const lost = earlier.filter((test) => !pairs.has(test));
  if (lost.length * added.size <= MAX_COMPARISONS) pairRenamed(lost, added, pairs);

  const edits = files.filter(({ status }) => status !== "added").flatMap((file) => [
    editOf(file, file.was.frame, file.now.frame),
    ...file.was.cases.filter((test) => shapes.get(test) !== shapes.get(pairs.get(test)!))
      .map((test) => editOf(file, test, pairs.get(test))),
  ]);
  return { files, edits: edits.filter(({ gone, came }) => gone.length || came.length), added };
}

function editOf(file: ChangedTestFile, was: TestCase, now?: TestCase): TestEdit {
  const withoutNames = (text: string) =>
    essence(text.replace(was.name ?? "", "").replace(now?.name ?? "", ""));
  const keys = [
    ({ text }: Statement) => essence(text),
    ({ text }: Statement) => withoutNames(text),
  ];
  const [old, present] = [was, now].map((test) =>
    test?.statements.filter(({ text }) => /\w/.test(text) && text !== "end") ?? []
  );
  return { file, was, now, gone: unpaired(old, present, keys), came: unpaired(present, old, keys) };
}

/** A test file under a new name that no runner looks for, as `tests/old_api.py` is. */
function isSetAside({ path, status, after }: ChangedText, files: ChangedText[]): boolean {
  return status === "added" &&
    files.some((gone) =>
      gone.status === "deleted" && gone.before === after && isTestFile(gone.path) &&
      !staysATest(gone.path, path)
    );
}

/** Pairs each lost test with the added one that has most of its text. */
function pairRenamed(lost: TestCase[], added: Set<TestCase>, pairs: Map<TestCase, TestCase>) {
  const wordsOf = new Map(lost.length ? [...added].map((test) => [test, wordPairs(test)]) : []);
  for (const test of lost) {
    const own = [...wordPairs(test)];
    // Measured against the old test alone, since a renamed test often grows.
    const [best] = [...added].map((twin) => (
      { twin, shared: own.filter((pair) => wordsOf.get(twin)!.has(pair)).length }
    )).sort((a, b) => b.shared - a.shared);
    if (!best || best.shared < SAME_TEST * own.length) continue;
    pairs.set(test, best.twin);
    added.delete(best.twin);
  }
}

function wordPairs(test: TestCase): Set<string> {
  const words = wordsIn(bodyOf(test).slice(0, 2000));
  return new Set(words.map((word, index) => `${words[index - 1] ?? ""} ${word}`));
}
