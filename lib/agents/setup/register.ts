import { dirname } from "@std/path";
import { readRecord, statePath, writeRecord } from "../../state/records.ts";
import {
  exists,
  foldersUp,
  linkStatOf,
  orUndefined,
  readText,
  remove,
} from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import { pathIn, type SettingsScope, shortPath } from "../common/setup.ts";
import { bridgeText } from "./_bridge_file.ts";
import { gateHooks, wantedEntries } from "./_entries.ts";
import { addEntries, type Receipt, removeEntries } from "./_merge_entries.ts";
import { parseSettings, readSettingsText, syntaxProblem } from "./_settings_file.ts";

export interface SettingsEdit {
  /** The settings file, for the person. */
  file: string;
  changed: boolean;
  /** Why the file was left as it was. */
  failure?: string;
  notes: string[];
}

/** Where gate notes what installing did to a file or a folder. */
const receiptFor = (path: string) => statePath("installed", `${nameFor(path)}.json`);
const readReceipt = (path: string) => readRecord<Receipt>(receiptFor(path));

/** By these words a whole file is gate's, whichever version wrote it. */
const SIGNATURE = "Written by gate install, and removed by gate uninstall.";

/** Puts gate's hooks into an agent's settings, and leaves every other byte as it is. */
export function register(scope: SettingsScope, dryRun: boolean): SettingsEdit {
  const { agent, root } = scope;
  return editOf(scope, (path, notes) => {
    const wanted = wantedEntries(agent, root ? "project" : "user");
    const before = readSettingsText(path);
    if (agent.bridge) {
      if (isForeign(path)) throw new UserError("it is a file of your own");
      return writeOwnFile(path, bridgeText(agent.bridge, wanted), dryRun);
    }
    const problem = before && syntaxProblem(before, agent);
    if (problem) throw new UserError(problem);
    const entries = { wanted, preamble: agent.preamble };
    const { text, receipt } = addEntries(before, entries, readReceipt(path));
    if (text !== before && !dryRun) {
      writeRecord(receiptFor(path), receipt);
      saveFile(path, text);
    }
    return addCommand(scope, notes, dryRun) || text !== before;
  });
}

/** Takes out exactly what {@linkcode register} put in. */
export function unregister(scope: SettingsScope, dryRun: boolean): SettingsEdit {
  const { id, bridge, preamble, forceExitCommand } = scope.agent;
  return editOf(scope, (path) => {
    if (bridge) return removeOwnFile(path, dryRun);
    const before = readSettingsText(path) ?? "";
    // A broken file that never held gate's hooks is no obstacle to removing them.
    const problem = before.includes(` hook ${id} `) && syntaxProblem(before);
    if (problem) throw new UserError(problem);
    const hadHooks = gateHooks(parseSettings(before)).length > 0;
    if (hadHooks && !dryRun) {
      const text = removeEntries(before, preamble, readReceipt(path));
      if (text === null && !linkStatOf(path)?.isSymlink) deleteFile(path);
      else writeAtomic(path, text ?? "{}\n");
      remove(receiptFor(path));
    }
    const command = forceExitCommand && pathIn(scope, forceExitCommand.file);
    return !!command && removeOwnFile(command, dryRun) || hadHooks;
  });
}

/** `edit` says whether it changed anything, and throws what keeps it from doing so. */
function editOf(scope: SettingsScope, edit: (path: string, notes: string[]) => boolean) {
  const file = shortPath(pathIn(scope));
  const notes: string[] = [];
  try {
    return { file, notes, changed: edit(pathIn(scope), notes) };
  } catch (error) {
    return { file, notes, changed: false, failure: messageOf(error) };
  }
}

function addCommand(scope: SettingsScope, notes: string[], dryRun: boolean): boolean {
  const command = scope.agent.forceExitCommand;
  if (!command) return false;
  const path = pathIn(scope, command.file);
  if (!isForeign(path)) {
    return writeOwnFile(path, `${command.text}\n<!-- ${SIGNATURE} -->\n`, dryRun);
  }
  notes.push(`Kept your own ${shortPath(path)}. gate answers it too.`);
  return false;
}

function isForeign(path: string): boolean {
  return !!linkStatOf(path) && !readText(path)?.includes(SIGNATURE);
}

function writeOwnFile(path: string, text: string, dryRun: boolean): boolean {
  const changed = readText(path) !== text;
  if (changed && !dryRun) saveFile(path, text);
  return changed;
}

function removeOwnFile(path: string, dryRun: boolean): boolean {
  const isOwn = exists(path) && !isForeign(path);
  if (isOwn && !dryRun) deleteFile(path);
  return isOwn;
}

/** Writes a file, and notes each folder that had to be made for it. */
function saveFile(path: string, text: string): void {
  const missing = foldersUp(dirname(path)).filter((folder) => !exists(folder));
  Deno.mkdirSync(dirname(path), { recursive: true });
  for (const folder of missing) writeRecord(receiptFor(folder), {});
  writeAtomic(path, text);
}

/** Removes a file, and the folders that were made for it unless something else is in them now. */
function deleteFile(path: string): void {
  Deno.removeSync(path);
  for (const folder of foldersUp(dirname(path)).filter(readReceipt)) {
    orUndefined(() => Deno.removeSync(folder));
    if (!exists(folder)) remove(receiptFor(folder));
  }
}
