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
import { type AgentSetup, pathIn, type SettingsScope, shortPath } from "../common/setup.ts";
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

/** By this line a command file is gate's, whichever version wrote it. */
const SIGNATURE = "\n<!-- Written by gate install, and removed by gate uninstall. -->\n";

/** Puts gate's hooks into an agent's settings, and leaves every other byte as it is. */
export function register(scope: SettingsScope, dryRun: boolean): SettingsEdit {
  const { agent, root } = scope;
  return editSettings(scope, agent, (path, before) => {
    const entries = { wanted: wantedEntries(agent, !!root), preamble: agent.preamble };
    const { text, receipt } = addEntries(before, entries, readReceipt(path));
    if (text !== before && !dryRun) {
      writeRecord(receiptFor(path), receipt);
      saveFile(path, text);
    }
    const { changed, notes } = addCommand(scope, dryRun);
    return { changed: changed || text !== before, notes };
  });
}

/** Takes out exactly what {@linkcode register} put in. */
export function unregister(scope: SettingsScope, dryRun: boolean): SettingsEdit {
  return editSettings(scope, undefined, (path, before = "") => {
    const hadCommand = removeCommand(scope, dryRun);
    const hadHooks = gateHooks(parseSettings(before)).length > 0;
    if (hadHooks && !dryRun) {
      const text = removeEntries(before, scope.agent.preamble, readReceipt(path));
      if (text === null && !linkStatOf(path)?.isSymlink) deleteFile(path);
      else writeAtomic(path, text ?? "{}\n");
      remove(receiptFor(path));
    }
    return { changed: hadHooks || hadCommand, notes: [] };
  });
}

function editSettings(
  scope: SettingsScope,
  strictly: AgentSetup | undefined,
  edit: (path: string, text: string | undefined) => Pick<SettingsEdit, "changed" | "notes">,
): SettingsEdit {
  const path = pathIn(scope);
  const file = shortPath(path);
  try {
    const text = readSettingsText(path);
    const problem = text && syntaxProblem(text, strictly);
    // A broken file that never held gate's hooks is no obstacle to removing them.
    if (problem && (strictly || text.includes(` hook ${scope.agent.id} `))) {
      throw new UserError(problem);
    }
    return { file, ...edit(path, text) };
  } catch (error) {
    return { file, changed: false, failure: messageOf(error), notes: [] };
  }
}

function addCommand(
  scope: SettingsScope,
  dryRun: boolean,
): Pick<SettingsEdit, "changed" | "notes"> {
  const command = scope.agent.forceExitCommand;
  if (!command) return { changed: false, notes: [] };
  const path = pathIn(scope, command.file);
  const present = readText(path);
  if (linkStatOf(path) && !present?.includes(SIGNATURE)) {
    return { changed: false, notes: [`Kept your own ${shortPath(path)}. gate answers it too.`] };
  }
  const changed = present !== command.text + SIGNATURE;
  if (changed && !dryRun) saveFile(path, command.text + SIGNATURE);
  return { changed, notes: [] };
}

function removeCommand(scope: SettingsScope, dryRun: boolean): boolean {
  const command = scope.agent.forceExitCommand;
  const path = command && pathIn(scope, command.file);
  if (!path || !readText(path)?.includes(SIGNATURE)) return false;
  if (!dryRun) deleteFile(path);
  return true;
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
