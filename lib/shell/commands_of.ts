import type { HookEvent } from "../model/events.ts";
import { answer, asksForAlias, isAnswerable } from "./_answer.ts";
import { PROGRAMS } from "./file_effects.ts";
import { gitCall } from "./git/git_call.ts";
import { Repositories } from "./git/repositories.ts";
import { MAX_DEPTH, MAX_QUESTIONS } from "./limits.ts";
import { simpleCommands } from "./simple_commands.ts";
import type { Ask, Invocation, SimpleCommand } from "./types.ts";
import { isKnown, programOf, UNKNOWN } from "./words.ts";

const parsed = new WeakMap<object, Promise<SimpleCommand[]>>();

/**
 * The simple commands of a tool call, once for all guards. Unlike `simpleCommands`, it looks up
 * git's aliases, and the file lists and branch names that a push or a removal depends on.
 */
export function commandsOf({ tool, cwd }: HookEvent<"before-tool">): Promise<SimpleCommand[]> {
  if (tool.kind !== "shell") return Promise.resolve([]);
  if (!parsed.has(tool)) parsed.set(tool, resolve(tool.command, cwd));
  return parsed.get(tool)!;
}

/** Follows the text, answers what it asked, and follows it again with the answers. */
async function resolve(text: string, folder: string): Promise<SimpleCommand[]> {
  const answers = new Map<string, string>();
  for (let round = 1;; round++) {
    const times = new Map<string, number>();
    const open = new Map<string, { question: Invocation; after: number }>();
    const ask: Ask = (question, earlier) => {
      if (!isAnswerable(question)) return UNKNOWN;
      // Asked again after a checkout, the same question has another answer.
      const subject = JSON.stringify([question.args, question.folder]);
      times.set(subject, gitCall(question) ? (times.get(subject) ?? 0) + 1 : 0);
      const key = `${times.get(subject)} ${subject}`;
      if (!answers.has(key) && !open.has(key)) open.set(key, { question, after: earlier.length });
      return answers.get(key) ?? UNKNOWN;
    };
    const { commands, complete } = simpleCommands(text, folder, { ask });
    // An alias can be a checkout, which changes the other answers, so aliases come first.
    const aliases = [...open].filter(([, { question }]) => asksForAlias(question));
    const wanted = aliases.length ? aliases : commands.some(hangsOnUnknown) ? [...open] : [];
    // A text that runs into the limits is slow to follow, so it gets fewer rounds.
    const isLastRound = round >= (complete ? MAX_DEPTH : 3) || answers.size >= MAX_QUESTIONS;
    if (!wanted.length || isLastRound) return commands;

    const repositories = new Repositories();
    let applied = 0;
    for (const [key, { question, after }] of wanted.slice(0, MAX_QUESTIONS - answers.size)) {
      while (gitCall(question) && applied < after) await repositories.apply(commands[applied++]);
      answers.set(key, await answer(question, repositories));
    }
  }
}

function hangsOnUnknown(command: SimpleCommand): boolean {
  const { args, folder, redirects } = command;
  if (redirects.some(({ path, content }) => !path && isKnown(content))) return true;
  if (folder && args.every(isKnown)) return false;
  const git = gitCall(command);
  if (git) return ["push", "subtree", "checkout", "switch", "rm", "mv"].includes(git.name);
  return PROGRAMS.has(programOf(args));
}
