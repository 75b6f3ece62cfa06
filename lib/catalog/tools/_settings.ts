// The ways in which tools are configured.
import { Folder } from "../../system/folder.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import type { Setting, Tool } from "../types.ts";

/** Under these keys of a JSON file. */
export function jsonKeys(file: RegExp, ...keys: string[]): Setting {
  function part(text: string): string {
    const own = Object.entries(parseJsonc(text) ?? {}).filter(([key]) => keys.includes(key));
    return own.length ? JSON.stringify(Object.fromEntries(own), null, 1) : "";
  }
  return { file, part };
}

/** In the sections of a TOML or INI file that are called `name`, `tool.name` or `tool:name`. */
export function sectionsNamed(file: RegExp, name: string): Setting {
  const heading = new RegExp(`^\\s*\\[+(tool[.:]|workspace\\.)?${name}[\\].:-]`);
  const part = (text: string) =>
    text.split(/^(?=[ \t]*\[)/m).filter((section) => heading.test(section)).join("");
  return { file, part };
}

/** The lines of a file that match. */
export function linesLike(file: RegExp, pattern: RegExp): Setting {
  return { file, part: (text) => text.split("\n").filter((line) => pattern.test(line)).join("\n") };
}

/** The files in `folder` that configure `tool`, each with the tool's part of it. */
export function settingsIn(folder: Folder, { settings = [] }: Tool): Map<string, string> {
  return new Map(
    settings.flatMap(({ file, part }) =>
      folder.namesLike(file).map((name) => [name, (part ?? String)(folder.read(name))] as const)
        .filter(([, text]) => text || !part)
    ),
  );
}

/** The first file that configures `tool`, in any of `folders`. */
export function settingsFile(tool: Tool, ...folders: Folder[]): string | undefined {
  return folders.flatMap((folder) => [...settingsIn(folder, tool).keys()])[0];
}

/** Whether any of the tool's settings in `folder` match. */
export function isSet(folder: Folder, tool: Tool, pattern: RegExp): boolean {
  return [...settingsIn(folder, tool).values()].some((text) => pattern.test(text));
}
