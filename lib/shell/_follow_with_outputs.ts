import { MAX_FILE_BYTES } from "../model/limits.ts";
import { exists, listFolder, readText, statOf } from "../system/files.ts";
import { disarmingEnv, git as runGit } from "../system/git.ts";
import { parseOptions } from "../text/parse_options.ts";
import { PROGRAMS } from "./file_effects.ts";
import { type GitCall, gitCall } from "./git/git_call.ts";
import { Repositories } from "./git/repositories.ts";
import { setting } from "./git/repository.ts";
import { isReader } from "./is_reader.ts";
import { MAX_DEPTH, MAX_QUESTIONS } from "./limits.ts";
import { simpleCommands } from "./simple_commands.ts";
import type { Ask, Invocation, SimpleCommand } from "./types.ts";
import { isKnown, pathIn, programOf, UNKNOWN } from "./words.ts";

const CURRENT_BRANCH =
  /^(branch --show-current|rev-parse --abbrev-ref (HEAD|@)|symbolic-ref( -q| --quiet| --short)* HEAD)$/;

const LISTING_OPTION =
  /^(-[zcmod]|--(cached|staged|modified|others|deleted|exclude-standard|name-only|diff-filter|relative))$/;

/** Follows the text, answers what it asked, and follows it again with the answers. */
export async function followWithOutputs(text: string, folder: string): Promise<SimpleCommand[]> {
  const answers = new Map<string, string>();
  for (let round = 1;; round++) {
    const times = new Map<string, number>();
    const open = new Map<string, { question: Invocation; after: number }>();
    const ask: Ask = (question, earlier) => {
      if (!canWorkOut(question)) return UNKNOWN;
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
      answers.set(key, await workOutOutput(question, repositories));
    }
  }
}

/** Whether a guard would judge this command better if it knew more of its words. */
function hangsOnUnknown(command: SimpleCommand): boolean {
  const { args, folder, redirects } = command;
  if (redirects.some(({ path, content }) => !path && isKnown(content))) return true;
  if (folder && args.every(isKnown)) return false;
  const git = gitCall(command);
  if (git) return /^(push|subtree|checkout|switch|restore|clean|branch|rm|mv)$/.test(git.name);
  return Object.hasOwn(PROGRAMS, programOf(args));
}

/** Whether gate can work out what a command that lists files or names a branch would print. */
function canWorkOut(question: Invocation): boolean {
  const git = gitCall(question);
  if (!git) {
    return ["find", "ls", "cat"].includes(programOf(question.args)) || isTextSearch(question);
  }
  return git.name === "grep" || listsNames(git) || asksForAlias(question) || namesBranch(git);
}

/** As `git diff --name-only`, `git ls-files -m` and `git branch --merged` do. */
function listsNames({ name, rest, prefix }: GitCall): boolean {
  const { given, has } = parseOptions(rest);
  if (!rest.every(isKnown) || prefix.some((word) => word === "-c")) return false;
  const isListing = name === "branch"
    ? isReader({ args: ["git", name, ...rest], env: {} })
    : name === "diff"
    ? has("--name-only")
    : name === "ls-files";
  return isListing &&
    (name === "branch" || given.every((option) => LISTING_OPTION.test(option.name)));
}

function isTextSearch({ args }: Invocation): boolean {
  return ["grep", "egrep", "fgrep", "rg"].includes(programOf(args));
}

function asksForAlias({ args }: Invocation): boolean {
  return args.at(-2) === "config" && args.at(-1)!.startsWith("alias.");
}

function namesBranch({ name, rest }: GitCall): boolean {
  return CURRENT_BRANCH.test([name, ...rest].join(" "));
}

/** Gate looks for itself. Of the commands that it is shown, it runs only git's own listings. */
async function workOutOutput(question: Invocation, repositories: Repositories): Promise<string> {
  const { args, folder } = question;
  const git = gitCall(question);
  if (git && !namesBranch(git) && listsNames(git)) return await listedNames(git);
  if (git?.name === "grep" || isTextSearch(question)) {
    return (await import("./_search_output.ts")).searchOutput(question);
  }
  if (git) {
    const repository = await repositories.seenBy(git);
    if (!namesBranch(git)) return setting(repository, git.rest[0]) ?? "";
    const isFull = git.name === "symbolic-ref" && !git.rest.includes("--short");
    return repository.head ? `${isFull ? "refs/heads/" : ""}${repository.head}\n` : UNKNOWN;
  }
  if (programOf(args) === "find") {
    return (await import("./_find_output.ts")).findOutput(args, folder);
  }
  const { given, operands } = parseOptions(args.slice(1));
  if (given.some(({ name }) => name !== "-1" && name !== "-d")) return UNKNOWN;
  if (programOf(args) === "cat") {
    return operands.length === 1 && readText(pathIn(folder, operands[0]) ?? "", MAX_FILE_BYTES) ||
      UNKNOWN;
  }
  return (operands.length ? operands : ["."]).map((word) => {
    const path = pathIn(folder, word);
    if (!path) return `${UNKNOWN}\n`;
    if (!statOf(path)?.isDirectory || args.includes("-d")) return exists(path) ? `${word}\n` : "";
    return listFolder(path).map(({ name }) => name[0] === "." ? "" : `${name}\n`).join("");
  }).join("");
}

/** To compare a file with the index, git would run the repository's filters. */
async function listedNames({ name, rest, folder, gitFolder }: GitCall): Promise<string> {
  if (!folder || !exists(folder)) return UNKNOWN;
  const compares = name === "diff" || rest.some((word) => /^-\w*m|^--modified/.test(word));
  const env = compares ? await disarmingEnv(folder) : {};
  const settings = [
    "-c",
    "core.quotePath=false",
    "-c",
    "color.ui=false",
    "-c",
    "diff.autoRefreshIndex=false",
  ];
  const args = [...settings, ...gitFolder ? [`--git-dir=${gitFolder}`] : [], name, ...rest];
  return await runGit(folder, args, { env }).catch(() => UNKNOWN);
}
