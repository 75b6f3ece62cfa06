import { linkStatOf, readText } from "../../system/files.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import type { Setup } from "../_agent.ts";
import { gateHooks, wantedEntries } from "./_entries.ts";
import { addEntries, removeEntries } from "./_merge_entries.ts";
import { deleteFile, dropReceipt, readReceipt, saveFile, writeReceipt } from "./_receipts.ts";
import { readSettingsText, syntaxProblem, valueOf } from "./_settings_file.ts";
import { hooksFile, pathIn, shortPath, type Target } from "./_target.ts";

export interface Outcome {
  /** The settings file, for the person. */
  file: string;
  changed: boolean;
  /** Why the file was left as it was. */
  failure?: string;
  notes: string[];
}

/** By this a command file is gate's, whichever version wrote it. */
const SIGNATURE = "\n<!-- Written by gate install, and removed by gate uninstall. -->\n";

/** Puts gate's hooks into an agent's settings, and leaves every other byte as it is. */
export function register(target: Target, dryRun: boolean): Outcome {
  const { agent, root } = target;
  return editSettings(target, agent.setup, (path, before) => {
    const entries = { wanted: wantedEntries(agent, !!root), preamble: agent.setup.preamble };
    const { text, receipt } = addEntries(before, entries, readReceipt(path));
    if (text !== before && !dryRun) {
      writeReceipt(path, receipt);
      saveFile(path, text);
    }
    const { changed, notes } = addCommand(target, dryRun);
    return { changed: changed || text !== before, notes };
  });
}

/** Takes out exactly what {@linkcode register} put in. */
export function unregister(target: Target, dryRun: boolean): Outcome {
  return editSettings(target, undefined, (path, before = "") => {
    const hadCommand = removeCommand(target, dryRun);
    const hadHooks = gateHooks(valueOf(before)).length > 0;
    if (hadHooks && !dryRun) {
      const text = removeEntries(before, target.agent.setup.preamble, readReceipt(path));
      if (text === null && !linkStatOf(path)?.isSymlink) deleteFile(path);
      else writeAtomic(path, text ?? "{}\n");
      dropReceipt(path);
    }
    return { changed: hadHooks || hadCommand, notes: [] };
  });
}

function editSettings(
  target: Target,
  strictly: Setup | undefined,
  edit: (path: string, text: string | undefined) => Pick<Outcome, "changed" | "notes">,
): Outcome {
  const path = hooksFile(target);
  const file = shortPath(path);
  try {
    const text = readSettingsText(path);
    const problem = text && syntaxProblem(text, strictly);
    // A broken file that never held gate's hooks is no obstacle to removing them.
    if (problem && (strictly || text.includes(` hook ${target.agent.id} `))) {
      throw new UserError(problem);
    }
    return { file, ...edit(path, text) };
  } catch (error) {
    return { file, changed: false, failure: messageOf(error), notes: [] };
  }
}

function addCommand(target: Target, dryRun: boolean): Pick<Outcome, "changed" | "notes"> {
  const command = target.agent.setup.forceExitCommand;
  if (!command) return { changed: false, notes: [] };
  const path = pathIn(target, command.file);
  const present = readText(path);
  if (linkStatOf(path) && !present?.includes(SIGNATURE)) {
    return { changed: false, notes: [`Kept your own ${shortPath(path)}. gate answers it too.`] };
  }
  const changed = present !== command.text + SIGNATURE;
  if (changed && !dryRun) saveFile(path, command.text + SIGNATURE);
  return { changed, notes: [] };
}

function removeCommand(target: Target, dryRun: boolean): boolean {
  const command = target.agent.setup.forceExitCommand;
  const path = command && pathIn(target, command.file);
  if (!path || !readText(path)?.includes(SIGNATURE)) return false;
  if (!dryRun) deleteFile(path);
  return true;
}
