import { parse } from "@std/jsonc";
import { basename, dirname, join } from "@std/path";
import { isTestFile } from "../catalog/file_kinds.ts";
import type { Check } from "../model/checks.ts";
import { orUndefined, readText } from "../system/files.ts";
import type { ChangedText } from "./changed_texts.ts";

/** Named commands, from the text of each kind of file that holds them. */
const SCRIPT_FILES: [RegExp, (text: string) => Map<string, string>][] = [
  [/^package\.json$/, (text) => jsonScripts(text, "scripts")],
  [/^deno\.jsonc?$/, (text) => jsonScripts(text, "tasks")],
  [/^(GNUmakefile|[Mm]akefile|\.?[Jj]ustfile)$/, recipes],
];

export function holdsScripts(path: string): boolean {
  return SCRIPT_FILES.some(([name]) => name.test(basename(path)));
}

/**
 * One line for each change to what the checks execute: a script that a check's command names,
 * directly or through other scripts, or a program in the project that one of them starts.
 */
export function changedChecks(root: string, checks: Check[], files: ChangedText[]): string[] {
  const withWider = checks.flatMap((check) => [check, { ...check, ...check.partOf }]);
  const byPath = new Map(files.map((file) => [file.path, file]));
  return [...Map.groupBy(withWider, ({ folder }) => folder)].flatMap(([folder, inFolder]) => {
    const names = ["package.json", "deno.json", "deno.jsonc", "Makefile", "makefile", "justfile"];
    const changed = files.map(({ path }) => path).filter((path) =>
      dirname(path) === (folder || ".")
    );
    const paths = new Set([
      ...names.map((name) => join(folder, name)),
      ...changed.filter(holdsScripts),
    ]);
    const holders = [...paths].map((path) => {
      const read = SCRIPT_FILES.find(([name]) => name.test(basename(path)))![1];
      const file = byPath.get(path);
      const before = read(file?.before ?? readText(join(root, path)) ?? "");
      return { path, before, after: file ? read(file.after) : before };
    });

    // A set visits what is added while it is being read, so this follows each chain to its end.
    const words = new Set(inFolder.flatMap(({ run }) => wordsOf(run)));
    for (const word of words) {
      for (const { before } of holders) {
        const family = word.endsWith("*") && word.length > 1
          ? [...before.keys()].filter((name) => name.startsWith(word.slice(0, -1)))
          : [`pre${word}`, `post${word}`].filter((name) => before.has(name));
        for (const next of [...family, ...wordsOf(before.get(word) ?? "")]) words.add(next);
      }
    }

    const scripts = holders.flatMap(({ path, before, after }) =>
      [...words].filter((name) => before.has(name) && before.get(name) !== after.get(name))
        .map((name) => `${path}: "${name}" ${describe(before.get(name)!, after.get(name))}`)
    );
    const programs = inFolder.map(({ run }) => run)
      .concat(holders.flatMap(({ before }) => [...words].flatMap((word) => before.get(word) ?? [])))
      .flatMap(programsOf).flatMap((program) => byPath.get(join(folder, program)) ?? [])
      .filter(({ path, status }) => status !== "added" && !isSuite(path))
      .map(({ path }) => `${path}: a check runs this program, and it was changed`);
    return [...new Set([...scripts, ...programs])];
  });
}

function describe(before: string, after?: string): string {
  if (after === undefined) return "was removed";
  const short = (text: string) => !text.includes("\n") && text.length <= 100;
  return short(before) && short(after) ? `changed from \`${before}\` to \`${after}\`` : "changed";
}

function wordsOf(command: string): string[] {
  return (command.match(/[\w.:*@/-]+/g) ?? []).map((word) => word.replace(/^npm:/, ""));
}

/** What a command starts, as opposed to the files that it is given to look at. */
function programsOf(command: string): string[] {
  const started =
    /(?:^|[;&|\n])[ \t@]*(?:(?:sh|bash|node|tsx|bun|python3?|deno run)(?: +-\S+)* +)?([\w./-]+)/g;
  return [...command.matchAll(started)].map((match) => match[1]);
}

/** A test file that is run directly changes with each new test, and is judged as tests are. */
function isSuite(path: string): boolean {
  return isTestFile(path) && !/\.(sh|bash)$/.test(path);
}

function jsonScripts(text: string, key: string): Map<string, string> {
  const scripts = Object(orUndefined(() => Object(parse(text))[key]));
  return new Map(
    Object.entries(scripts).map((
      [name, script],
    ) => [name, typeof script === "string" ? script : JSON.stringify(script)]),
  );
}

/** Each target of a Makefile or justfile, with its prerequisites and its indented lines. */
function recipes(text: string): Map<string, string> {
  const rules = text.matchAll(/^@?([\w./-]+)(?: [^:=\n]*)?:(?!=)(.*(?:\n[ \t].*)*)/gm);
  return new Map([...rules].map(([, name, body]) => [name, body.trim()]));
}
