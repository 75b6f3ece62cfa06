// The output of commands that list files or name a branch. Gate looks for itself: it never runs
// the command that it was shown.
import { MAX_FILE_BYTES } from "../model/limits.ts";
import { exists, listFolder, readText, statOf } from "../system/files.ts";
import { parseOptions } from "../text/parse_options.ts";
import { type GitCall, gitCall } from "./git/git_call.ts";
import type { Repositories } from "./git/repositories.ts";
import { gitIn, setting } from "./git/repository.ts";
import type { Invocation } from "./types.ts";
import { isKnown, pathIn, programOf, recordsOf, UNKNOWN } from "./words.ts";

const CURRENT_BRANCH =
  /^(branch --show-current|rev-parse --abbrev-ref (HEAD|@)|symbolic-ref( -q| --quiet| --short)* HEAD)$/;

export function isAnswerable(question: Invocation): boolean {
  const git = gitCall(question);
  if (!git) return ["find", "ls", "cat"].includes(programOf(question.args)) || searches(question);
  return ["ls-files", "grep"].includes(git.name) || asksForAlias(question) || namesBranch(git);
}

function searches({ args }: Invocation): boolean {
  return ["grep", "egrep", "fgrep", "rg"].includes(programOf(args));
}

export function asksForAlias({ args }: Invocation): boolean {
  return args.at(-2) === "config" && args.at(-1)!.startsWith("alias.");
}

function namesBranch({ name, rest }: GitCall): boolean {
  return CURRENT_BRANCH.test([name, ...rest].join(" "));
}

export async function answer(question: Invocation, repositories: Repositories): Promise<string> {
  const { args, folder } = question;
  const git = gitCall(question);
  if (git?.name === "ls-files") return await trackedFiles(git);
  if (git?.name === "grep" || searches(question)) {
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

async function trackedFiles(git: GitCall): Promise<string> {
  const { given, operands, has } = parseOptions(git.rest);
  if (!operands.every(isKnown) || given.some(({ name }) => !/^(-[zc]|--cached)$/.test(name))) {
    return UNKNOWN;
  }
  const listing = await gitIn(git, "ls-files", "-z", "--", ...operands) ?? UNKNOWN;
  return has("-z") ? listing : recordsOf(listing, "\0").map((path) => `${path}\n`).join("");
}
