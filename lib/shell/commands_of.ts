import type { HookEvent } from "../model/events.ts";
import { GIT_SUBCOMMANDS } from "./git/git_call.ts";
import type { SimpleCommand } from "./types.ts";

/** Words that no shell expands or splits, as in `git reset --hard HEAD~1`. */
const PLAIN_WORDS = /^\w+(?: [\w./:+-][\w./:+=~^@-]*)*$/;

const commandsByCall = new WeakMap<object, Promise<SimpleCommand[]>>();

/**
 * The simple commands of a tool call, once for all guards. Unlike `simpleCommands`, it looks up
 * git's aliases, and the file lists and branch names that a push or a removal depends on.
 */
export function commandsOf({ tool, cwd }: HookEvent<"before-tool">): Promise<SimpleCommand[]> {
  if (tool.kind !== "shell") return Promise.resolve([]);
  if (!commandsByCall.has(tool)) commandsByCall.set(tool, read(tool.command, cwd));
  return commandsByCall.get(tool)!;
}

async function read(text: string, folder: string): Promise<SimpleCommand[]> {
  return plainCommands(text, folder) ??
    await (await import("./_follow_with_outputs.ts")).followWithOutputs(text, folder);
}

/** Loading the parser takes as long as judging does, and a chain of bare `git` and `rm` needs none. */
export function plainCommands(text: string, folder: string): SimpleCommand[] | undefined {
  const parts = text.length < 1000 ? text.split(" && ") : [];
  if (!parts.length || !parts.every((part) => PLAIN_WORDS.test(part))) return undefined;
  const commands = parts.map((part) => part.split(" "));
  const runsItself = ([program, name]: string[]) =>
    program === "rm" || program === "git" && name !== "rm" && GIT_SUBCOMMANDS.has(name);
  if (!commands.every(runsItself)) return undefined;
  return commands.map((args) => ({ args, folder, env: {}, redirects: [], decidesStatus: true }));
}
