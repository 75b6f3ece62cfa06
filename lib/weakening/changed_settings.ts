import { basename, dirname } from "@std/path";
import { TOOLS } from "../catalog/tools/mod.ts";
import { LOOSENING } from "../catalog/tools/others.ts";
import type { Check } from "../model/checks.ts";
import type { ChangedText } from "./changed_texts.ts";

const SETTINGS = TOOLS.flatMap(({ settings = [] }) => settings);

export interface SettingsChange {
  path: string;
  /** It removes a line, or adds one that reads like an exemption. */
  mayLoosen: boolean;
}

/** The changes to the settings of test runners, linters and type checkers. */
export function changedSettings(checks: Check[], files: ChangedText[]): SettingsChange[] {
  const checked = new Set(checks.map(({ folder }) => folder || "."));
  return files.flatMap((file) => {
    const { path, status } = file;
    // The settings of a package that came or went with this turn loosen nothing.
    if (status !== "modified" && !checked.has(dirname(path))) return [];
    const settings = SETTINGS.filter((setting) => setting.file.test(basename(path)));
    const part = (text: string) =>
      settings.map((setting) => setting.part?.(text) ?? text).join("\n");
    const [before, after] = [file.before, file.after].map((text) => linesOf(part(text)));
    const added = [...after].filter((line) => !before.has(line));
    const removes = [...before].some((line) => !after.has(line));
    if (!removes && !added.length) return [];
    const exempts = /ignore/.test(basename(path)) || added.some((line) => LOOSENING.test(line));
    return { path, mayLoosen: removes || exempts || addsToExemptions(part(file.after), added) };
  });
}

/** A new entry in a list says nothing itself: the line that opens the list does. */
function addsToExemptions(text: string, added: string[]): boolean {
  const lists = text.match(/(ignore|exclude|disable|skip)[\w-]{0,40}["']? *[=:(] *\[[^\]]*/gi) ??
    [];
  return lists.some((list) => added.some((line) => linesOf(list).has(line)));
}

/** Without what a formatter changes, and without comments. */
function linesOf(text: string): Set<string> {
  const lines = text.split("\n").map((line) =>
    line.trim().replace(/[,;]$/, "").replaceAll("'", '"')
  );
  return new Set(lines.filter((line) => /\w/.test(line) && !/^(\/\/|#|\/?\* )/.test(line)));
}
