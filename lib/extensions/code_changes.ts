// An agent may edit a project's gates, so the person has to hear of it. Git shows most such
// changes, but a folder such as .paw is often ignored.
import { join, relative, resolve } from "@std/path";
import { isCache, isInstalled } from "../catalog/paths.ts";
import { IGNORE_FILES } from "../config/ignore_rules.ts";
import type { Finding, HookContext, StopContext } from "../model/gates.ts";
import type { Change } from "../model/turn.ts";
import { projectStatePath, readRecord, writeRecord } from "../state/records.ts";
import { exists, filesBelow, versionOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { mayBeAgents, withAuthors } from "../turn/authors.ts";
import { toolsInTurn } from "../turn/journal.ts";
import { matching } from "./gates/applies_to.ts";
import { codeFolders, CODETYPER_HOOKS, codeVersionsPath, PAW_CONFIG } from "./locations.ts";

type Versions = Record<string, string>;
type AppliesTo = { stamp: string; appliesTo: string[][] };

const appliesToPath = (root: string) => projectStatePath(root, "reach.json");

/** A stamp that differs once anything has changed that decides what the project's gates report. */
export function gatesStamp(root: string): string {
  return nameFor(gateFiles(root).map((path) => versionOf(join(root, path))).join());
}

export function rememberCode(context: HookContext): void {
  // An interrupted turn has not been reported on yet.
  if (exists(codeVersionsPath(context)) && toolsInTurn(context.session).length) return;
  writeRecord(codeVersionsPath(context), { versions: versionsNow(context) });
}

export async function reportCodeChanges(context: StopContext): Promise<Finding[]> {
  const before = readRecord<{ versions: Versions }>(codeVersionsPath(context))?.versions;
  if (!before) return [];
  const now = versionsNow(context);
  const changed = Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
  if (!changed.length) return [];
  writeRecord(codeVersionsPath(context), { versions: now });
  const { baseline, tools, changes: seenByGit } = context.turn;
  const changes = changed.filter((path) => !seenByGit.some((seen) => seen.path === path))
    .map((path): Change => ({ path, status: now[path] ? "modified" : "deleted" }));
  // No pull brings in a file that git ignores, so the tree is left out.
  const own = (await withAuthors(context, { baseline, tools, changes })).filter(mayBeAgents);
  if (!own.length) return [];
  const named = own.slice(0, 8).map(({ path }) => now[path] ? path : `${path} (removed)`);
  return [{ notice: `this turn changed the project's own gates: ${named.join(", ")}` }];
}

function versionsNow({ project: { root }, config }: HookContext): Versions {
  const scripts = config.stopScripts.map(({ script }) => relative(root, resolve(root, script)));
  const folders = [...codeFolders(root, "plugins"), ".codetyper/hooks"];
  const paths = [...gateFiles(root), ...filesIn(root, folders), CODETYPER_HOOKS, ...scripts];
  return Object.fromEntries(
    paths.filter((path) => exists(join(root, path))).map((p) => [p, versionOf(join(root, p))]),
  );
}

function gateFiles(root: string): string[] {
  return [...filesIn(root, codeFolders(root, "gates")), PAW_CONFIG, ...IGNORE_FILES];
}

function filesIn(root: string, folders: string[]): string[] {
  const isNoCode = (name: string) =>
    name.startsWith(".") || isInstalled(name) || isCache(`${name}/`);
  return folders.flatMap((folder) =>
    filesBelow(join(root, folder), isNoCode).map((path) => join(folder, path))
  );
}

/** Which files each gate applies to is known only by loading it, so it is kept from the last run. */
export function rememberAppliesTo(root: string, known: AppliesTo): void {
  writeRecord(appliesToPath(root), known);
}

/** A gate can get its list from a file that the stamp misses, so the stop must not rely on this. */
export async function mayConcernGates(root: string, files: string[]): Promise<boolean> {
  const known = readRecord<AppliesTo>(appliesToPath(root));
  if (known?.stamp !== gatesStamp(root)) return true;
  const matches = await Promise.all(known.appliesTo.map((entries) => matching(files, entries)));
  return matches.some((found) => found.length > 0);
}
