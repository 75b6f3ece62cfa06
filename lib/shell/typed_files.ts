import { basename } from "@std/path";
import { isCodeFile } from "../catalog/languages/mod.ts";
import { readText, realPath } from "../system/files.ts";
import { fileEffects } from "./file_effects.ts";
import { simpleCommands } from "./simple_commands.ts";
import type { SimpleCommand } from "./types.ts";
import { programOf, UNKNOWN } from "./words.ts";

const IN_PLACE_EDITORS = ["sed", "gsed", "perl"];
/** The flags with which an interpreter takes its program from the command line. */
const INLINE_PROGRAM = /^(-[ce]|--eval)$/;

/**
 * A test of whether a shell text that has run spelt out a file's new text, as a here-document or
 * `sed -i` does. A copy, a download and a program's output are not typed. Paths are real.
 *
 * @example typedFiles("echo 1 > a.js; node a.js > b.json", "/app") // takes a.js, and not b.json
 */
export function typedFiles(text: string, cwd: string): (file: string) => boolean {
  /** What each written file must still hold. Undefined where its text came from elsewhere. */
  const written = new Map<string, string | undefined>();
  const inlinePrograms: string[] = [];
  for (const command of simpleCommands(text, cwd).commands) {
    for (const effect of fileEffects(command)) {
      if (effect.kind === "unknown") {
        inlinePrograms.push(inlineProgram(command));
      } else if (effect.kind === "move" && effect.to) {
        written.set(realPath(effect.to), written.get(realPath(effect.path)));
      } else if (effect.kind === "write" || effect.kind === "restore") {
        written.set(realPath(effect.path), typedText(command, effect.path));
      }
    }
  }
  return (file) => {
    // A patch, or a script that is typed for the purpose, edits the source that it names.
    if (!written.has(file)) {
      return isCodeFile(file) && inlinePrograms.some((program) => program.includes(basename(file)));
    }
    const typed = written.get(file);
    return typed === "" || typed !== undefined && !!readText(file)?.includes(typed);
  };
}

/** The start of what the command itself says the file holds, or "" for an edit in place. */
function typedText({ args, input, redirects }: SimpleCommand, path: string): string | undefined {
  const redirect = redirects.find((each) => each.path === path);
  if (!redirect && IN_PLACE_EDITORS.includes(programOf(args))) return "";
  const [start] = (redirect?.content ?? input ?? "").split(UNKNOWN);
  return start.trim() || undefined;
}

function inlineProgram({ args, input = "" }: SimpleCommand): string {
  return [input, ...args.filter((_, index) => INLINE_PROGRAM.test(args[index - 1]))].join("\n");
}
