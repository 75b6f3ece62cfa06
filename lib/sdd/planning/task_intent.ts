// What a task asks for that would be a fault in any other: failing tests, and fewer or changed ones.
import { basename } from "@std/path";
import { isTestFile } from "../../catalog/paths.ts";
import { pathsUp } from "../../system/folder.ts";
import type { Task } from "./parse_plan.ts";

/** As in `Task 1 (RED)`, `red: parser` and `Write the failing schema tests`. */
const RED_TITLE = [
  /\bRED\b/,
  /(^|\()red *[:)–—]|\bred (tests?|phase)/i,
  /\b(write|add|create)\b.{0,20}\bfailing\b/i,
];
/** As in `RED → GREEN` and `Add a failing test, then fix it`. */
const GREEN_TITLE = [
  /\bGREEN\b(?! hand)/,
  /(^|\()green *[:)–—]|\b(and|then) (implement|fix|make)\b/i,
];
/** As in `the tests must fail` and `fails because the module is absent`. */
const ENDS_RED = [
  /\bRED\b/,
  /\b(must|should|will|to|tests) fail\b|\bfail(s|ing)? (because|until)\b/i,
];
/** As in `the existing tests still pass`, which says nothing of the new ones. */
const OTHERS_PASS = /\b(existing|other|old|older|earlier|prior)\b[^.;,\n]{0,40}\b(pass|green)/gi;
/** From the verb to the end of its sentence, or of the list that follows a colon. */
const REMOVAL =
  /\b(?:delete|remove|drop|git rm)(?=\s|:)(?:[^.;\n:]|[.:](?=\S)|: )*(?::(?:\n+[ \t]*[-*\d].*)+)?/gi;
const NEGATION = /(\bnot|n't|\bnever|\bwithout|\bno)\b[^.;\n]{0,30}$/i;
/** What starts another thought, as in `Remove the hack so that the tests pass`. */
const NEXT_THOUGHT =
  /\s([–—]|so|until|while|because|but|then|without|make|keep|ensure|run|fix|add|update)\s[^]*/i;
/** As in `Delete the exporter and its tests` and `Remove these files`. */
const OF_TESTS =
  /^(\S+\s+){1,8}(tests?|specs?|suites?|(these|both|following) files)(?![\w/-]|\.\w)/i;
const UPDATES_TESTS =
  /\b(update|adjust|change|rewrite|regenerate)\b[^.;\n]{0,60}\b(tests?|expect|assert|snapshot)/i;

/**
 * `must`: its title says that its tests are to fail. `may`: its text or its files suggest that.
 * `tdd="true"` alone says neither, since most such tasks write both the test and the code.
 */
export function endsRed(task: Task): "must" | "may" | undefined {
  const { name, step, testFirst, files, sections } = task;
  if (step === "red") return "must";
  if (isGreen(task)) return undefined;
  if (RED_TITLE.some((sign) => sign.test(name))) return "must";
  const hasOnlyTests = files.length > 0 && files.every(isTestFile);
  const telling = sections.filter(({ tag }) => hasOnlyTests || tag === "done");
  const saysSo = ENDS_RED.some((sign) => telling.some(({ text }) => sign.test(text)));
  const saysPass = sections.some(({ tag, text }) =>
    tag === "done" && /\b(pass|green)/i.test(text.replace(OTHERS_PASS, ""))
  );
  return !saysPass && (saysSo || testFirst && hasOnlyTests) ? "may" : undefined;
}

export function isGreen({ name, step }: Task): boolean {
  return step === "green" || GREEN_TITLE.some((sign) => sign.test(name));
}

/** Whether the task lists the file or speaks of it. */
export function mentions(task: Task, path: string): boolean {
  return [...task.files, textOf(task)].some((text) => hasWord(text, basename(path)));
}

/** Tells whether the task says to delete a test file, or tests in it. Paths are as the plan has them. */
export function deletionTest(task: Task, isListed: (path: string) => boolean) {
  const text = textOf(task);
  const clauses = [...text.matchAll(REMOVAL)]
    .filter(({ index }) => !NEGATION.test(text.slice(Math.max(0, index - 40), index)))
    .map(([clause]) => clause.replace(NEXT_THOUGHT, ""));
  const ofTests = clauses.filter((clause) => OF_TESTS.test(clause));
  // `Remove the logging from a.test.js` takes no test away.
  const objects = [
    ...ofTests,
    ...clauses.map((clause) => clause.replace(/\s(from|in|of)\s[^]*/, "")),
  ];
  return (path: string) => {
    const folders = pathsUp(path).slice(1, -1).flatMap((
      folder,
    ) => [`${folder}/`, ...folder.includes("/") ? [folder] : []]);
    return task.deletes.includes(path) || ofTests.length > 0 && isListed(path) ||
      [path, basename(path), ...folders].some((name) =>
        objects.some((text) => hasWord(text, name))
      );
  };
}

export function asksToUpdateTests(task: Task): boolean {
  const text = textOf(task);
  const match = text.match(UPDATES_TESTS);
  return !!match && !NEGATION.test(text.slice(0, match.index).slice(-40));
}

function textOf({ name, sections }: Task): string {
  return [name, ...sections.map(({ text }) => text)].join("\n");
}

/** Whether `name` is a whole path in `text`, or the end of one if it has no folder. */
function hasWord(text: string, name: string): boolean {
  return text.split(/[\s`"',;]+/).map((word) => word.replace(/^[(*]+|[).:*]+$/g, ""))
    .some((word) => word === name || word.endsWith(`/${name}`));
}
