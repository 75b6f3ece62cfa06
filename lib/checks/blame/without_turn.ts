// Runs failed checks once more in a copy of the project from which the turn's changes are undone.
import { pooledMap } from "@std/async/pool";
import { basename, extname, join, relative } from "@std/path";
import { escape } from "@std/regexp";
import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { missingIn } from "../../catalog/missing.ts";
import { isByProduct, isManifest } from "../../catalog/paths.ts";
import type { Check, CheckResult, Failure } from "../../model/checks.ts";
import type { TurnScope } from "../../model/gates.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import type { Change, Tree } from "../../model/turn.ts";
import { kindOf, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { withStepEdited } from "../../scripts/rewrite.ts";
import { log } from "../../state/log.ts";
import { claim, readRecord, writePrivate, writeRecord } from "../../state/records.ts";
import { exists, orUndefined, readText } from "../../system/files.ts";
import { Folder, rootFolder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { messageOf } from "../../system/user_error.ts";
import { startOf } from "../../turn/snapshot.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { changedTexts } from "../../weakening/changed_texts.ts";
import { runInCopy } from "../copy/run_in_copy.ts";
import { type OpenCopy, withCopy } from "../copy/with_copy.ts";
import { keyOf, labelOf } from "../label.ts";
import type { Reading } from "../report/read_failures.ts";
import { installState } from "../run/results.ts";
import { UNWANTED } from "../run/run_checks.ts";
import { planTestCode, type TestCodePlan } from "./test_code.ts";

const COPIES_AT_ONCE = 4;
const MAX_NAMED_TESTS = 200;
/** What lies before each item of `["a>=1.0", "b>=2.0"]`, on one line or on several. */
const LIST_SEPARATOR = /(?:\[|(?<=["']),)\s*(?=["'])/g;

export interface FailedCheck {
  result: CheckResult;
  reading: Reading;
}

/** How a check ends without the turn's changes. */
export interface EarlierRun extends Pick<CheckResult, "status" | "note"> {
  output: string;
  /** Whether a failure is in a test that ran there as the turn wrote it, which so excuses nothing. */
  ranAsChanged?(failure: Failure): boolean;
}

/** The runs that can be believed. A check with none has only failures of the turn's. */
export async function runsWithoutTurn(failed: FailedCheck[], baseline: Tree, scope: TurnScope) {
  const { project, turn, signal } = scope;
  const runs = new Map<CheckResult, EarlierRun>();
  const obstacle = await whyNotUndoable(scope);
  if (obstacle) {
    note(`no copy, so every failure is new: ${obstacle}`, scope);
    return runs;
  }
  const plan = await planTestCode(scope, failed.flatMap(({ reading }) => reading.failures));
  const ranAsChanged = (failure: Failure) =>
    plan.kept.includes(failure.file ?? "") && plan.isInChangedCase(failure);
  // What someone else changed stays, and so do the tests of which the old text must not run.
  const others = turn.changes.filter(({ by }) => by === "other").map(({ path }) => path);
  const staying = [...others, ...plan.kept].map((path) =>
    turn.tree?.files.find((file) => file.path === path) ?? path
  );
  const root = rootFolder(project.root);
  const recordOf = (check: Check) => {
    const key = nameFor(
      JSON.stringify([keyOf(check), baseline, staying, plan.dropped, installState(project, check)]),
    );
    return scope.session.projectPath(project.root, "without-turn", key);
  };

  const wanted = failed.flatMap((one) => {
    const check = rerunOf(one, plan, root);
    const known = check && readRecord<{ run?: EarlierRun }>(recordOf(check));
    const output = known?.run && readText(`${recordOf(check!)}.log`);
    if (known?.run && output !== undefined) {
      runs.set(one.result, { ...known.run, output, ranAsChanged });
    }
    return check && !known && !exists(slowMark(check, scope)) ? { ...one, check } : [];
  });
  if (!wanted.length) return runs;

  async function runAll(copy: OpenCopy, group: typeof wanted): Promise<void> {
    const inTurns = Map.groupBy(group, ({ check }) => check.lock ?? keyOf(check)).values();
    await Array.fromAsync(pooledMap(COPIES_AT_ONCE, inTurns, async (queue) => {
      for (const one of queue) {
        const run = await believableRun(one, copy, scope);
        if (run) runs.set(one.result, { ...run, ranAsChanged });
        if (signal.aborted) return;
        // The output is already masked, and may be too long to pass through a record.
        orUndefined(() => writePrivate(`${recordOf(one.check)}.log`, run?.output ?? ""));
        writeRecord(recordOf(one.check), { run: run && { ...run, output: "" } });
      }
    }));
  }

  await withCopy({ ...scope, since: startOf(scope) }, "blame", async (copy) => {
    // The tree is read again, since the checks may have changed more of it.
    const changes =
      (await changesBetween(project.root, baseline, await readTree(project.root, signal)))
        .filter(({ path }) => !others.includes(path));
    const isHeld = ({ path }: Change) => plan.kept.includes(path) || plan.dropped.includes(path);
    const dropped = plan.dropped.map((path): Change => ({ path, status: "added" }));
    const { tests = [], rest = [] } = Object.groupBy(
      wanted,
      ({ check }) => runsTests(check, root) ? "tests" : "rest",
    );
    await copy.restore(baseline, [...changes.filter((change) => !isHeld(change)), ...dropped]);
    if (!changes.some(isHeld)) return await runAll(copy, wanted);
    await runAll(copy, tests);
    await copy.restore(baseline, changes.filter(isHeld));
    await runAll(copy, rest);
  }).catch((error) => note(`no copy, so every failure is new: ${messageOf(error)}`, scope));
  return runs;
}

/** The copy has today's installs and ignored files, so a turn that changed those cannot be undone. */
export async function whyNotUndoable(scope: TurnScope): Promise<string | undefined> {
  const [unseen] = scope.turn.unseen ?? [];
  if (unseen) return `the turn changed ${unseen}, which git does not keep`;
  const manifest = await manifestWithChangedDependency(scope);
  return manifest && `the turn changed or removed a dependency in ${manifest}`;
}

export async function manifestWithChangedDependency(scope: TurnScope): Promise<string | undefined> {
  const declared = (text: string): string[] =>
    text.replace(LIST_SEPARATOR, "\n").match(
      /^.*[\w\]]["']? *(?:[:=<>~]=?|@| v)[ "'^~<>=]*\d+\.\d[\w.]*/gm,
    ) ?? [];
  const manifests = await changedTexts(scope, namesInstalledPackages);
  return manifests.find(({ before, after }) =>
    declared(before).some((line) => !/^\W*version\b/.test(line) && !declared(after).includes(line))
  )?.path;
}

function namesInstalledPackages(path: string): boolean {
  return isManifest(path) && !isCodeFile(path) &&
    !ECOSYSTEMS.some((each) => each.keepsEveryVersion && each.manifests.test(basename(path)));
}

function runsTests(check: Check, root: Folder): boolean {
  return check.kind === "test" || check.kind === "other" ||
    stepsOfCheck(check, root).some((step) => kindOf(step) === "test");
}

/** The check, limited to the tests that failed and may be old. Undefined when there is no need. */
function rerunOf(
  { result: { check, output = "" }, reading }: FailedCheck,
  plan: TestCodePlan,
  root: Folder,
) {
  if (!runsTests(check, root)) return check;
  // In output that is not read, the failure of a changed test cannot be told from the others.
  const keepsChanges = plan.kept.some((path) =>
    root.has(path) && output.includes(basename(path, extname(path)))
  );
  if (plan.rewrittenSupport || keepsChanges && !reading.explained) return undefined;
  const folder = root.at(check.folder);
  const steps = workOf(stepsOfCheck(check, root)).filter(({ tool }) =>
    tool && reading.tools.includes(tool)
  );
  const tests = reading.failures.filter((failure) =>
    !plan.isInChangedCase(failure) && !plan.dropped.includes(failure.file ?? "")
  );
  const [step] = steps;
  const isAddressed = reading.explained && steps.length === 1 && tests.length <= MAX_NAMED_TESTS &&
    tests.every(({ file }) => file && root.has(file));
  if (reading.explained && !tests.length && !missingIn(output, folder).length) return undefined;
  const addresses = tests.map(({ file = "", name }) => ({
    file: relative(step?.folder.absolute() ?? "/", root.absolute(file)),
    name,
  }));
  const edit = isAddressed && tests.length > 0 &&
    step.tool?.only?.(addresses, step.rest, step.folder);
  const run = edit && withStepEdited(check.run, folder, step, edit);
  return run ? { ...check, run } : plan.needsSelection ? undefined : check;
}

async function believableRun(
  { check, reading }: FailedCheck & { check: Check },
  copy: OpenCopy,
  scope: TurnScope,
) {
  const { status, note: reason, output = "", ms, doubt: own } = await runInCopy(
    check,
    copy,
    scope.signal,
  );
  // A run that was called off says nothing of how long it takes.
  if (status === "timed out" && scope.signal.reason !== UNWANTED) claim(slowMark(check, scope));
  const files = new Set(
    reading.failures.slice(0, MAX_NAMED_TESTS).flatMap(({ file }) => file ?? []),
  );
  const texts = [
    output,
    ...[...files].map((file) => readText(join(copy.root, file), MAX_FILE_BYTES) ?? ""),
  ];
  const lacking = copy.leftOut.filter((path) =>
    !isByProduct(path) && !exists(join(copy.root, path))
  )
    .find((path) =>
      texts.some((text) => new RegExp(`["'/]${escape(basename(path))}["'/]`).test(text))
    );
  const doubt = own ?? (lacking && `it may need ${lacking}, which has changed`);
  const aside = doubt ? `, which excuses nothing: ${doubt}` : "";
  note(
    `${labelOf(check)} ${status} in a copy without the turn's changes in ${
      (ms / 1000).toFixed(1)
    } s${aside}`,
    scope,
  );
  return doubt || status === "timed out" ? undefined : { status, note: reason, output };
}

/** A check that timed out in a copy is not tried there again in this session. */
function slowMark(check: Check, { session, project }: TurnScope): string {
  return session.projectPath(project.root, "slow-in-copy", nameFor(keyOf(check)));
}

function note(text: string, { project, session }: TurnScope): void {
  log({ type: "gate", message: `blame: ${text}`, project: project.root, session: session.id });
}
