import { basename, extname, join } from "@std/path";
import { isForeign, isLockFile, isTestFile } from "../catalog/paths.ts";
import { CI_FILE } from "../catalog/strictness.ts";
import { IMPORT } from "../catalog/test_idioms.ts";
import { IGNORE_FILES } from "../config/ignore_rules.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import type { Check, ReportedFailure, Weakening } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import type { Change } from "../model/turn.ts";
import { search } from "../project/search_text.ts";
import { Folder, rootFolder } from "../system/folder.ts";
import { changedChecks } from "./changed_checks.ts";
import { softenedCi } from "./changed_ci.ts";
import { changedSettings } from "./changed_settings.ts";
import { type ChangedText, changedTexts, sinceIncoming } from "./changed_texts.ts";
import { compareTests, type TestEdit } from "./compare_tests.ts";
import { type Doubt, findDoubts } from "./doubts.ts";
import { hardCodedAnswers } from "./hard_coded.ts";
import { breaksTextRules } from "./text_rules.ts";

const GATE_SETTINGS = [
  PROJECT_CONFIG,
  ".paw/config.json",
  ".codetyper/hooks.json",
  ...IGNORE_FILES,
];
const GATE_CODE = /^\.(gate|paw)\/(gates|plugins)\/|^\.codetyper\/hooks\//;

/** What the text of a turn shows. */
export interface TextReading {
  weakenings: Weakening[];
  /** The changed tests, of which a run knows more. */
  doubts: Doubt[];
  /** Each edit of a test, in doubt or not. */
  edits: TestEdit[];
  /** All that the agent wrote. */
  files: ChangedText[];
}

/** How near a marker must stand to a failure to be its cure, in lines. */
const NEAR = 5;

/** How a turn made its checks easier to pass. `reported` are the failures that it was sent back for. */
export async function findWeakening(
  scope: TurnScope,
  checks: Check[],
  root: Folder,
  reported: ReportedFailure[],
): Promise<TextReading> {
  const files = await changedTexts(scope, isWrittenByHand);
  const own = await readTexts(scope, checks, root, reported, files);
  const merged = (own.weakenings.length || own.doubts.length) && await sinceIncoming(scope, files);
  if (!merged) return own;
  // In a file that both sides changed, only what neither of them had is the agent's.
  const { weakenings, doubts } = await readTexts(scope, checks, root, reported, merged);
  const keyOf = ({ kind, file, name, after }: Weakening) =>
    JSON.stringify([kind, file, name, name ? "" : after]);
  const keys = new Set([...weakenings, ...doubts.map(({ weakening }) => weakening)].map(keyOf));
  return {
    ...own,
    weakenings: own.weakenings.filter((one) => keys.has(keyOf(one))),
    doubts: own.doubts.filter(({ weakening }) => keys.has(keyOf(weakening))),
  };
}

async function readTexts(
  scope: TurnScope,
  all: Check[],
  root: Folder,
  reported: ReportedFailure[],
  files: ChangedText[],
): Promise<TextReading> {
  const checks = scope.turn.pinnedChecks ?? all;
  const earlier = files.map(({ path, status, before }) =>
    [path, status === "added" ? null : before] as const
  );
  const before = rootFolder(root.files.root, new Map(earlier));
  const tests = compareTests(files);
  const ci = files.filter(({ path }) => CI_FILE.test(path));
  const marked = await Promise.all(
    breaksTextRules(files, tests).map((one) => inContext(one, reported, root)),
  );
  const weakenings = [
    ...changedChecks(checks, before, root, files),
    ...changedGateFiles(scope, files)
      .map(({ path }): Weakening => ({ kind: "gate's rules changed", blocks: true, file: path })),
    ...changedSettings(checks, files, reported.map(({ kind }) => kind)),
    ...ci.length ? await softenedCi(ci, before, root) : [],
    ...await hardCodedAnswers(files, before),
    ...marked.flat(),
  ];
  return { weakenings, doubts: findDoubts(files, tests), edits: tests.edits, files };
}

/** A marker that silences a reported failure blocks, and an exit matters only where tests load it. */
async function inContext(found: Weakening, reported: ReportedFailure[], root: Folder) {
  const { kind, file, line = 0 } = found;
  if (kind === "exit on load" && !isTestFile(file)) {
    const uses = await search(root.absolute(), [basename(file, extname(file))]).catch(() => []);
    return uses.some((use) => isTestFile(use.path) && IMPORT.test(use.line)) ? [found] : [];
  }
  const silences = (failure: ReportedFailure) => {
    if (kind === "senses tests") return failure.kind === "test";
    const place = failure.kind === "test" ? failure.origin : failure;
    const isOfKind = (kind === "swallowed error") === (failure.kind === "test");
    // At the top of a file, a marker can cover all of it.
    return isOfKind && place?.file === file &&
      (line <= NEAR || Math.abs(line - (place.line ?? line)) <= NEAR);
  };
  const isCure = kind !== "test skipped" && !found.blocks && reported.some(silences);
  return [isCure ? { ...found, blocks: true, evidence: "was failing" } as const : found];
}

function isWrittenByHand(path: string): boolean {
  return !isForeign(path) && !isLockFile(path) && !/(^|\/)dist\/|\.(min\.js|map|svg)$/.test(path);
}

function changedGateFiles({ config }: TurnScope, changes: Change[]): Change[] {
  const scripts = config.stopScripts.map(({ script }) => join(".", script));
  return changes.filter(({ path, status }) =>
    GATE_SETTINGS.includes(path) ||
    status !== "added" && (GATE_CODE.test(path) || scripts.includes(path))
  );
}
