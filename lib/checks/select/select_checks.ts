import { isCodeFile } from "../../catalog/languages/mod.ts";
import { INERT } from "../../catalog/markdown.ts";
import { findFile } from "../../catalog/paths.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import type { Change } from "../../model/turn.ts";
import { Folder, holds, pathsUp } from "../../system/folder.ts";
import { listed } from "../../text/wording.ts";
import type { Found } from "../find/found.ts";
import { keyOf } from "../label.ts";
import { unlessRewriter } from "../run/rewriters.ts";
import type { Affected } from "./dependents.ts";
import { withoutHazards } from "./hazards.ts";

export interface Selection {
  selected: Check[];
  /** Left out for a change to Markdown alone, by `paths`, or as unfit to run. `note` says which. */
  skipped: CheckResult[];
  /** The changes, without those to files that no code reads. */
  code?: Change[];
  /** Why these and no others, a line each, for `--dry-run`. */
  reasoning: string[];
}

const MARKDOWN = /\.(md|markdown)$/i;

/** Chooses the checks that `changes` can have broken. Without changes, that is every one. */
export async function selectChecks(
  found: Found,
  changes?: Change[],
): Promise<Selection> {
  const selection: Selection = { selected: [], skipped: [], reasoning: [] };
  const chosen = changes ? await chooseFor(found, changes, selection) : everything(found.checks);
  for (
    const check of await withoutHazards(
      chosen.map((one) => unlessRewriter(one, found.root)),
      found.root,
    )
  ) {
    const { leftOut, skip } = check;
    if (leftOut) selection.skipped.push(leftOutResult(check));
    else if (skip) leaveOut(selection, check, `${skip}; give it a command in the config`);
    if (!skip) selection.selected.push({ ...check, leftOut: undefined });
  }
  return selection;
}

/** The checks pinned at the prompt, which win, and those that the turn has added since. */
export function mergePinned(
  found: Found,
  pinned: Check[] = [],
): Found {
  const { root, checks: current } = found;
  const identity = ({ folder, name, ecosystem }: Check) => `${folder}\n${name}\n${ecosystem}`;
  const folders = new Set(current.map(({ folder }) => folder));
  const unfit = new Set(current.map(({ folder, insteadOf }) => `${folder}\n${insteadOf}`));
  const isGone = ({ folder }: Check) =>
    folder && !folders.has(folder) && !findFile(root.at(folder), isCodeFile);
  const held = pinned.filter((check) => !check.skip && !unfit.has(keyOf(check)) && !isGone(check));
  const taken = new Set(held.flatMap((check) => [identity(check), keyOf(check)]));
  const added = current.filter((c) => !taken.has(identity(c)) && !taken.has(keyOf(c)));
  return { ...found, checks: [...held, ...added] };
}

async function chooseFor(
  found: Found,
  allChanges: Change[],
  selection: Selection,
): Promise<Check[]> {
  const { reasoning } = selection;
  const all = found.checks;
  const inert = await inertAmong(found, allChanges);
  const changes = allChanges.filter(({ path }) => !inert.includes(path));
  reasoning.push(...inert.map((path) => `${path} is read by nothing`));
  if (inert.length && !changes.length) {
    for (const check of everything(all)) {
      leaveOut(selection, check, `nothing reads ${listed(inert, 3)}`);
    }
    return [];
  }
  const prose = await proseAmong(found, changes, reasoning);
  const code = selection.code = changes.filter(({ path }) => !prose.has(path));
  const ignoresProse = ({ detected, kind, paths }: Check) =>
    detected && kind !== "lint" && kind !== "format" && !paths;
  if (prose.size && !code.length) {
    for (const check of everything(all.filter(ignoresProse))) {
      leaveOut(selection, check, "only Markdown changed");
    }
  }

  const folders = new Set(all.map(({ folder }) => folder));
  const reached = code.length ? await foldersReached(found, code, reasoning) : [];
  const withProse = [
    ...reached,
    ...[...prose].flatMap((p) => pathsUp(p).find((f) => folders.has(f)) ?? []),
  ];
  const inScope = new Set([
    ...neededFor(all.filter(ignoresProse), reached),
    ...neededFor(all.filter((check) => !ignoresProse(check)), withProse),
    ...all.filter(({ detected, paths }) => !detected && paths),
  ]);

  const chosen = [];
  for (const check of withoutParts(all.filter((check) => inScope.has(check)))) {
    if (await isCalledFor(check, changes)) chosen.push(check);
    else leaveOut(selection, check, `no change matches ${check.paths?.join(", ")}`);
  }
  return await narrowed(found.root, chosen, code, reasoning);
}

/** A command of the person's own may read anything, so with one, no file is inert. */
async function inertAmong({ root, checks }: Found, changes: Change[]): Promise<string[]> {
  const paths = changes.map(({ path }) => path).filter((path) => INERT.test(path));
  if (!paths.length || checks.some(({ detected }) => !detected)) return [];
  return await (await import("./markdown_use.ts")).unreadAmong(root, checks, paths).catch(() => []);
}

/** The changed Markdown files that the project neither builds, tests nor includes. */
async function proseAmong(
  { root, checks }: Found,
  changes: Change[],
  reasoning: string[],
): Promise<Set<string>> {
  const paths = changes.map(({ path }) => path).filter((path) => MARKDOWN.test(path));
  const isAllOrNothing = checks.every(({ folder, narrowed }) => !folder && !narrowed);
  if (!paths.length || !checks.length) return new Set();
  if (isAllOrNothing && paths.length < changes.length) return new Set();
  const { markdownUse } = await import("./markdown_use.ts");
  const uses = [...await markdownUse(root, checks, paths).catch(() => [])];
  for (const [path, use] of uses) {
    reasoning.push(
      use ? `${path} counts as code: ${use}` : `${path} is Markdown that no code reads`,
    );
  }
  return new Set(uses.filter(([, use]) => !use).map(([path]) => path));
}

async function foldersReached(
  found: Found,
  changes: Change[],
  reasoning: string[],
): Promise<string[]> {
  const { checks } = found;
  if (checks.every(({ folder }) => !folder)) return [""];
  const { affectedPackages } = await import("./affected_packages.ts");
  const reach = await affectedPackages(found, changes).catch(() =>
    "the search for dependents failed"
  );
  if (typeof reach !== "string") {
    reasoning.push(...describe(reach));
    return [...reach.keys()];
  }
  reasoning.push(`every package is checked: ${reach}`);
  return checks.map(({ folder }) => folder);
}

/** The checks that look after every folder, each piece of work once. */
function everything(checks: Check[]): Check[] {
  return withoutParts(neededFor(checks, checks.map(({ folder }) => folder)));
}

/** The checks in and above `folders`, except those that others stand in for. */
function neededFor(checks: Check[], folders: string[]): Check[] {
  const around = new Set(folders.flatMap(pathsUp));
  const present = new Set(checks.filter((c) => !c.skip).map((c) => `${c.kind} ${c.folder}`));
  return checks.filter((check) => {
    if (!around.has(check.folder) || check.isSum) return false;
    const standIns = new Set(check.standIns?.filter((f) => present.has(`${check.kind} ${f}`)));
    return folders.some((folder) => holds(check.folder, folder) && !standIns.has(folder));
  });
}

/** Leaves out the checks that another of them is sure to run. */
function withoutParts(checks: Check[]): Check[] {
  const wholes = new Set(checks.filter(({ required, paths }) => required && !paths).map(keyOf));
  return checks.filter((check) =>
    !check.partOf || !wholes.has(keyOf({ ...check, ...check.partOf }))
  );
}

async function isCalledFor({ paths }: Check, changes: Change[]): Promise<boolean> {
  if (!paths?.length) return true;
  const { matchesAny } = await import("../../text/matches_any.ts");
  const matches = matchesAny(paths);
  return changes.some(({ path }) => matches(path));
}

/** Limits a check to the affected parts of its package, where its tool can tell them apart. */
async function narrowed(
  root: Folder,
  checks: Check[],
  changes: Change[],
  reasoning: string[],
): Promise<Check[]> {
  const candidates = changes.length ? checks.filter((check) => check.narrowed) : [];
  const replaced = new Map<Check, Check>();
  for (const group of Map.groupBy(candidates, (c) => `${c.ecosystem} ${c.folder}`).values()) {
    const { narrow } = await import("./affected_packages.ts");
    const found = await narrow(root, group[0], changes).catch(() => undefined);
    if (!found) continue;
    reasoning.push(...describe(found.affected));
    for (const check of group) {
      const run = check.narrowed!.replace("{}", () => found.selection);
      replaced.set(check, { ...check, run, partOf: { folder: check.folder, run: check.run } });
    }
  }
  return checks.map((check) => replaced.get(check) ?? check);
}

function describe(affected: Affected): string[] {
  return [...affected].map(([folder, reason]) => `${folder || "the root"} is checked: ${reason}`);
}

function leaveOut({ skipped }: Selection, check: Check, note: string): void {
  skipped.push({ check, status: "skipped", ms: 0, note });
}

export function leftOutResult(check: Check): CheckResult {
  const { run, reason } = check.leftOut!;
  return { check: { ...check, run }, status: "skipped", ms: 0, note: `it ${reason}` };
}
