import { follow } from "./_follow.ts";
import { newScope, type ScriptState } from "./_frame.ts";
import { followText } from "./_invoke.ts";
import { isReader } from "./is_reader.ts";
import type { Ask, Script } from "./types.ts";
import { programOf, UNKNOWN } from "./words.ts";

/**
 * The simple commands that a shell text may run when it starts in `folder`. It follows `cd`,
 * variables, globs, loops, functions, wrappers and nested shells, and runs nothing.
 *
 * @example simpleCommands("cd web && CI=1 timeout 60 npm test", "/app").commands[1]
 * // { args: ["npm", "test"], folder: "/app/web", env: { CI: "1" }, decidesStatus: true, … }
 */
export function simpleCommands(
  text: string,
  folder?: string,
  { ask = () => UNKNOWN, keepsGlobs }: { ask?: Ask; keepsGlobs?: boolean } = {},
): Script {
  const run: ScriptState = {
    commands: [],
    complete: true,
    ask,
    keepsGlobs,
    follow,
    written: new Map(),
    traps: [],
    steps: 0,
    expandedChars: 0,
    entriesRead: 0,
  };
  try {
    const shell = programOf([Deno.env.get("SHELL") ?? ""]);
    followText(text, { run, shell, scope: newScope(folder), decidesStatus: true, depth: 0 });
    for (const trap of run.traps) trap();
  } catch (error) {
    // Syntax can nest further than the stack allows.
    if (!(error instanceof RangeError)) throw error;
    run.complete = false;
  }
  return { commands: run.commands, complete: run.complete };
}

/** True only when the shell text is sure to change no file. */
export function onlyReads(text: string): boolean {
  const { commands, complete } = simpleCommands(text);
  return complete && commands.every((command) => isReader(command) && !command.redirects.length);
}
