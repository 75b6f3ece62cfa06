// The files that `grep -l`, `rg -l` or `git grep -l` would name. `git grep` does the search, so
// only tracked files are found, which are all that the guards protect.
import { basename, join, relative } from "@std/path";
import { isInside, statOf } from "../system/files.ts";
import { tryGit } from "../system/git.ts";
import { type Options, parseOptions } from "../text/parse_options.ts";
import { gitCall } from "./git/git_call.ts";
import { MAX_SEARCH_MS } from "./limits.ts";
import type { Invocation } from "./types.ts";
import { wildcard } from "./wildcard.ts";
import { isKnown, pathIn, programOf, UNKNOWN } from "./words.ts";

const VALUED = "-e --regexp -g --glob --include --exclude --exclude-dir";
/** The options that mean the same to `git grep`. */
const SHARED =
  /^(-[eiwvlFEP]|--(ignore-case|word-regexp|invert-match|fixed-strings|files-with(-matches|out-match)))$/;
const MODELLED = /^(-[rRnsIZz0g]|--(recursive|null|files|glob|include|exclude(-dir)?))$/;
const SYNTAX: Record<string, string> = { egrep: "-E", fgrep: "-F", rg: "-E" };

/** The list of files always ends in `UNKNOWN`, which stands for the untracked files. */
export async function searchOutput(question: Invocation): Promise<string> {
  const git = gitCall(question);
  const program = programOf(question.args);
  const { folder } = git ?? question;
  const options = parseOptions(git?.rest ?? question.args.slice(1), VALUED);
  const { given, operands, has } = options;
  // To rg, -L means "follow links".
  const isShared = (name: string) => SHARED.test(name) || name === "-L" && program !== "rg";
  if (!has("-l", "-L", "--files", "--files-with-matches", "--files-without-match")) return UNKNOWN;
  if (given.some(({ name }) => !isShared(name) && !MODELLED.test(name))) return UNKNOWN;

  const search = given.flatMap(({ name, value }) => isShared(name) ? name + (value ?? "") : []);
  if (has("--files")) search.push("-l", "-e", "");
  else if (!has("-e")) search.push("-e", operands.shift() ?? UNKNOWN);
  if (!folder || !statOf(folder)?.isDirectory || !search.every(isKnown)) return UNKNOWN;
  const recurses = git || program === "rg" || has("-r", "-R", "--recursive");
  const starts = (operands.length ? operands : [""]).flatMap((word) => {
    const path = pathIn(folder, word || ".");
    return path && (recurses || statOf(path)?.isFile) ? { word, path } : [];
  });
  if (!starts.length) return UNKNOWN;

  const scopes = starts.map(({ word, path }) => git ? word || "." : `:(literal)${path}`);
  const command = ["grep", "-z", "--no-color", "--no-full-name", SYNTAX[program] ?? "-G"];
  const listing = await tryGit(folder, [...command, ...search, "--", ...scopes], {
    signal: AbortSignal.timeout(MAX_SEARCH_MS),
  });
  const words = new Map(starts.map(({ word, path }) => [path, word]));
  const tops = starts.filter(({ path }) => statOf(path)?.isDirectory);
  /** Grep names a file by way of the operand that led to it. */
  function shown(name: string): string {
    const file = join(folder!, name);
    const top = tops.find(({ path }) => isInside(path, file));
    if (git || !top?.word) return !git && words.get(file) || name;
    return `${top.word.replace(/\/$/, "")}/${relative(top.path, file)}`;
  }
  const end = has("-Z", "-0", "--null", ...git ? ["-z"] : []) ? "\0" : "\n";
  const names = listing?.split("\0").filter(Boolean).map(shown).filter(nameFilter(options)) ?? [];
  return [...names, UNKNOWN].map((name) => name + end).join("");
}

/** What `--include`, `--exclude`, `--exclude-dir` and rg's globs let through. */
function nameFilter({ given }: Options): (path: string) => boolean {
  const rules = given.filter(({ name }) => /^(-g|--(glob|include|exclude.*))$/.test(name))
    .map(({ name, value = "" }) => {
      const excludes = name.startsWith("--exclude") || value[0] === "!";
      const glob = value.replace(/^!?(\*\*\/|\.?\/)?/, "").replace(/\/$/, "");
      const matcher = isKnown(glob) && !glob.includes("{") ? wildcard(glob) : undefined;
      return { excludes, matcher };
    });
  return (path) => {
    const names = [path.replace(/^\.\//, ""), basename(path)];
    const wanted = rules.filter(({ excludes }) => !excludes);
    const isExcluded = rules.some(({ excludes, matcher }) =>
      excludes && [...names, ...path.split("/")].some((name) => matcher?.test(name) ?? true)
    );
    return !isExcluded &&
      (!wanted.length || wanted.some(({ matcher }) => names.some((name) => matcher?.test(name))));
  };
}
