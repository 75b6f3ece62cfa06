// Chooses the old tests to run, and the commands that run just those.
import { basename, dirname, extname, relative } from "@std/path";
import { isCodeFile, languageOf } from "../../catalog/languages/mod.ts";
import { EXEMPTING } from "../../catalog/strictness.ts";
import { EXPECTED_OUTPUT, testOfSnapshot } from "../../catalog/test_idioms.ts";
import { pathsAmong } from "../../catalog/tools/_selecting.ts";
import type { TestAddress } from "../../catalog/types.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import { search } from "../../project/search_text.ts";
import { kindOf, type Step, stepKey, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { rewrite } from "../../scripts/rewrite.ts";
import { Folder, holds, rootFolder } from "../../system/folder.ts";
import { matchesAny } from "../../text/matches_any.ts";
import type { Doubt } from "../../weakening/doubts.ts";
import type { TextReading } from "../../weakening/find_weakening.ts";
import { bodyOf, canHoldTests, readTestFile, statementsOf } from "../../weakening/test_cases.ts";
import { keyOf } from "../label.ts";
import { reaches, showsHazard, withoutHazards } from "../select/hazards.ts";
import { hasEffect, type OldText, oldTextOf } from "./old_text.ts";

/** A doubt, and the tests that settle it. Their files are given from the root. */
export interface Question {
  doubt: Doubt;
  tests: Required<TestAddress>[];
}

export interface Replay {
  /** For each command, the questions that it answers. */
  runs: { check: Check; questions: Question[] }[];
  texts: Map<string, OldText>;
  /** The project with the old tests in it. */
  root: Folder;
}

const MAX_TESTS = 200;
const MAX_USERS = 5;
const MAX_DATA_FILES = 20;
const MAX_SECONDS = 60;

export async function planReplay(
  { doubts, edits, files }: TextReading,
  checks: Check[],
  results: CheckResult[],
  present: Folder,
): Promise<Replay> {
  const green = checks.filter((check) => check.kind === "test" && isGreen(check, results));
  const safe = (await withoutHazards(green, present)).filter(({ skip }) => !skip)
    .sort((a, b) => b.folder.length - a.folder.length);
  const isWary = safe.some(({ leftOut }) => leftOut) ||
    files.some(({ path, before }) => canHoldTests(path) && showsHazard(before));

  const texts = new Map<string, OldText>();
  const open = safe.length
    ? doubts.filter(({ weakening }) => weakening.kind !== "test left with its subject")
    : [];
  for (const file of new Set(open.flatMap(({ edit }) => edit?.file ?? []))) {
    const text = oldTextOf(file, edits.filter((edit) => edit.file === file), isWary);
    if (text && !showsHazard(file.before)) texts.set(file.path, text);
  }
  const root = rootFolder(
    present.files.root,
    new Map([...texts].map(([path, text]) => [path, text.onNewCode])),
  );
  const questions = await Promise.all([
    ...open.filter(({ edit }) => edit && texts.get(edit.file.path)?.undone.has(edit)),
    ...open.filter(({ edit }) => !edit).slice(0, MAX_DATA_FILES),
  ].map(async (doubt) => ({ doubt, tests: await testsFor(doubt, root) })));

  const runners = safe.flatMap((check) =>
    workOf(stepsOfCheck(check, root)).filter(({ tool }) => tool?.onlyCases).map((step) => ({
      check,
      step,
    }))
  );
  const byRunner = Map.groupBy(
    questions,
    ({ tests }) =>
      tests.length
        ? runners.find(({ check, step }) =>
          tests.every(({ file }) => isRunBy(check, step, file, root))
        )
        : undefined,
  );
  const runs = [...byRunner].flatMap(([runner, questions]) => {
    const run = runner &&
      commandFor(runner.check, runner.step, questions.flatMap(({ tests }) => tests), root);
    return run
      ? {
        questions,
        check: { ...runner.check, run, timeout: Math.min(runner.check.timeout, MAX_SECONDS) },
      }
      : [];
  });
  return { runs, texts, root };
}

/** Whether it, or a wider check that does its work, ran and found nothing that the turn broke. */
function isGreen(check: Check, results: CheckResult[]): boolean {
  const own = results.filter(({ check: ran }) =>
    !ran.leftOut &&
    (ran.name === check.name && ran.folder === check.folder ||
      keyOf(ran) === keyOf({ ...check, ...check.partOf }))
  );
  return own.length > 0 &&
    own.every(({ status, blame }) =>
      status === "passed" || status === "failed" && blame?.fresh === 0
    );
}

async function testsFor(
  { edit, file: { path } }: Doubt,
  root: Folder,
): Promise<Required<TestAddress>[]> {
  if (edit?.was.name !== undefined) return [{ file: path, name: edit.was.name }];
  const casesOf = (file: string) => readTestFile(file, root.read(file)).cases;
  const own = edit?.file.was.cases.length ? path : testOfSnapshot(path);
  if (own) return casesOf(own).map(({ name }) => ({ file: own, name: name! }));

  // Shared code and data are found by their name, or else by their folder's.
  const stem = basename(path, extname(path));
  const names = [
    basename(path),
    stem.split("__").at(-1)!,
    ...edit ? [] : [basename(dirname(path))],
  ];
  const matches = await search(root.absolute(), names).catch(() => []);
  for (const name of names) {
    const users = new Set(
      matches.filter(({ line }) => line.includes(name)).map((match) => match.path),
    );
    const suites = [...users].filter((file) =>
      canHoldTests(file) && isCodeFile(file) && casesOf(file).length
    );
    if (!suites.length) continue;
    const near = suites.filter((file) => holds(dirname(file).replace(/^\.$/, ""), path));
    const chosen = near.length ? near : suites;
    const tests = chosen.flatMap((file) => {
      const naming = casesOf(file).filter((test) => `${test.name} ${bodyOf(test)}`.includes(name));
      return naming.length ? naming : casesOf(file);
    });
    const hasEffects = (file: string) =>
      statementsOf(readTestFile(file, root.read(file))).some(hasEffect);
    // An old input could steer a test's effects, where an old expected output cannot.
    const isSafe = !!edit || EXPECTED_OUTPUT.test(path) || !chosen.some(hasEffects);
    return isSafe && chosen.length <= MAX_USERS
      ? tests.map(({ file, name }) => ({ file, name: name! }))
      : [];
  }
  return [];
}

/** A file that the check passes over may be passed over for a reason. */
function isRunBy(check: Check, { rest, folder, tool }: Step, file: string, root: Folder): boolean {
  const covers = (path: string) =>
    path.includes("*")
      ? matchesAny([folder.pathOf(path)])(file)
      : holds(folder.at(path.replace(/\.{3}$|::.*/, "")).path, file);
  const places = pathsAmong(rest, folder);
  const exempted = rest.flatMap((word, at) => {
    const [flag, value = rest[at + 1]] = word.split("=");
    return flag[0] === "-" && EXEMPTING.test(flag) && value || [];
  });
  const language = tool!.detect?.in.language;
  return holds(folder.path, file) && (!places.length || places.some(covers)) &&
    !exempted.some(covers) && (!language || language === languageOf(file)) &&
    reaches(check, file, root) && !showsHazard(root.read(file));
}

/** The check with only these tests, and without its other checks and all that follows them. */
function commandFor(check: Check, runner: Step, tests: Required<TestAddress>[], root: Folder) {
  const addresses = tests.map(({ file, name }) => (
    { file: relative(runner.folder.absolute(), root.absolute(file)), name }
  ));
  const edit = tests.length <= MAX_TESTS &&
    runner.tool!.onlyCases!(addresses, runner.rest, runner.folder);
  if (!edit) return undefined;
  const steps = workOf(stepsOfCheck(check, root));
  const at = steps.findIndex((step) => stepKey(step) === stepKey(runner));
  const targets = steps.filter((step, index) =>
    index >= at || kindOf(step) && kindOf(step) !== "build"
  ).map(stepKey);
  const editOf = (step: Step) => stepKey(step) === stepKey(runner) ? edit : "omit";
  return rewrite(
    check.run,
    root.at(check.folder),
    (step) => targets.includes(stepKey(step)),
    editOf,
  );
}
