import { join } from "@std/path";
import { isForeign, isLockFile } from "../catalog/paths.ts";
import { IGNORE_FILES } from "../config/ignore_rules.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import type { Check } from "../model/checks.ts";
import type { TurnScope } from "../model/gates.ts";
import type { Change } from "../model/turn.ts";
import { Folder, rootFolder } from "../system/folder.ts";
import { listed } from "../text/wording.ts";
import { changedChecks } from "./changed_checks.ts";
import { changedSettings } from "./changed_settings.ts";
import { type ChangedText, changedTexts } from "./changed_texts.ts";
import { compareTests, type TestCase } from "./compare_tests.ts";
import { silencedCode } from "./silenced_code.ts";

const GATE_SETTINGS = [
  PROJECT_CONFIG,
  ".paw/config.json",
  ".codetyper/hooks.json",
  ...IGNORE_FILES,
];
const GATE_CODE = /^\.(gate|paw)\/(gates|plugins)\/|^\.codetyper\/hooks\//;

/**
 * How a turn made its checks easier to pass, a line each, and the tool settings that it changed
 * without a sign of that.
 */
export async function findWeakening(context: TurnScope, all: Check[], root: Folder) {
  const checks = context.turn.pinnedChecks ?? all;
  const files = await changedTexts(context, isWrittenByHand);
  const earlier = files.map(({ path, status, before }) =>
    [path, status === "added" ? null : before] as const
  );
  const before = rootFolder(root.files.root, new Map(earlier));
  const settings = changedSettings(checks, files);
  const tests = compareTests(files);
  const pathsWhere = (loosens: boolean) =>
    settings.filter(({ mayLoosen }) => mayLoosen === loosens).map(({ path }) => path);
  const weakenings = [
    ...changedChecks(checks, before, root, files),
    ...changedGateFiles(context, files).map(({ path }) => `${path}: gate's own rules changed`),
    ...pathsWhere(true).map((path) => `${path}: a check's settings changed`),
    ...describeRemoved(tests.removed, files),
    ...silencedCode(files, tests),
  ];
  return { weakenings, adjustments: pathsWhere(false) };
}

function isWrittenByHand(path: string): boolean {
  return !isForeign(path) && !isLockFile(path) && !/(^|\/)dist\/|\.(min\.js|map|svg)$/.test(path);
}

function describeRemoved(removed: TestCase[], files: ChangedText[]): string[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return [...Map.groupBy(removed, ({ file }) => file)].flatMap(([path, tests]) => {
    const { status, after } = byPath.get(path)!;
    if (status === "deleted") return `${path}: deleted`;
    if (!after.trim()) return `${path}: emptied`;
    const names = tests.flatMap(({ name }) => name === undefined ? [] : `"${name}"`);
    return names.length ? `${path}: removed the test ${listed(names, 3)}` : [];
  });
}

function changedGateFiles({ config }: TurnScope, changes: Change[]): Change[] {
  const scripts = config.stopScripts.map(({ script }) => join(".", script));
  return changes.filter(({ path, status }) =>
    GATE_SETTINGS.includes(path) ||
    status !== "added" && (GATE_CODE.test(path) || scripts.includes(path))
  );
}
