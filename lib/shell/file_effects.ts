import { basename, join } from "@std/path";
import { PACKAGE_RUNNERS } from "../catalog/hot_names.ts";
import { statOf } from "../system/files.ts";
import { lookUp } from "../text/fields.ts";
import { parseOptions } from "../text/parse_options.ts";
import { gitCall } from "./git/git_call.ts";
import { isReader } from "./is_reader.ts";
import type { SimpleCommand } from "./types.ts";
import { isKnown, pathIn, programOf, UNKNOWN } from "./words.ts";

/** Paths are absolute, and can name folders. Their symlinks are not resolved. */
export type FileEffect =
  /** `content` is the whole new text, or with `append` the added text, where that is known. */
  | { kind: "write"; path: string; content?: string; append?: boolean; copyOf?: string }
  | { kind: "remove"; path: string; recursive: boolean }
  /** `to` is undefined when it cannot be known. */
  | { kind: "move"; path: string; to?: string }
  /** Put back from git. */
  | { kind: "restore"; path: string }
  /** Its mode or time changes, or it is created empty. */
  | { kind: "touch"; path: string; folder?: boolean }
  /** The command may change other files too. */
  | { kind: "unknown" };

type ProgramModel = (words: string[], command: SimpleCommand) => FileEffect[];

const UNKNOWN_EFFECT: FileEffect = { kind: "unknown" };

export const PROGRAMS: Record<string, ProgramModel> = {
  rm(words, { folder }) {
    const { operands, has } = parseOptions(words);
    return removals(folder, operands, has("-r", "-R", "--recursive"));
  },
  unlink: (words, { folder }) => removals(folder, parseOptions(words).operands, false),
  shred: (words, { folder }) => removals(folder, parseOptions(words, "-n -s").operands, false),
  rimraf: removeAll,
  trash: removeAll,
  "trash-put": removeAll,
  mv: move,
  cp: copy,
  install: copy,
  ln: copy,
  rsync,
  touch: (words, { folder }) => touches(folder, parseOptions(words, "-d -r -t").operands),
  mkdir(words, { folder }) {
    const { operands } = parseOptions(words, "-m");
    return effectsOn(folder, operands, (path) => ({ kind: "touch", path, folder: true }));
  },
  chmod: (words, { folder }) =>
    touches(folder, words.filter((word) => !/^(-[Rfvc]+|--.*)$/.test(word)).slice(1)),
  tee(words, { folder, input }) {
    const { operands, has } = parseOptions(words);
    return writes(folder, operands, input, has("-a", "--append"));
  },
  sponge: (words, { folder, input }) => writes(folder, parseOptions(words).operands, input),
  truncate(words, { folder }) {
    const { operands, value } = parseOptions(words, "-s --size -r --reference");
    const empties = /^<?0+[a-z]*$/i.test(value("-s", "--size") ?? "") ||
      value("-r", "--reference") === "/dev/null";
    return writes(folder, operands, empties ? "" : UNKNOWN);
  },
  dd(words, { folder, input }) {
    const { of, if: from, count, conv } = Object.fromEntries(words.map((w) => w.split(/=(.*)/s)));
    const empties = !conv && (from === "/dev/null" || count === "0" || !from && input === "");
    return of ? writes(folder, [of], empties ? "" : UNKNOWN) : [];
  },
  sed,
  gsed: sed,
  perl(words, { folder }) {
    const { operands, has, value } = parseOptions(words, "-e -E -i? -M? -I?", true);
    if (!has("-i") || !has("-e", "-E")) return [UNKNOWN_EFFECT];
    return writes(folder, operands, has("-n") && !value("-e", "-E")?.trim() ? "" : UNKNOWN);
  },
  git,
};

/** What a simple command does to files, in order. Empty for one that only reads. */
export function fileEffects(command: SimpleCommand): FileEffect[] {
  const args = withoutPackageRunner(command.args);
  const program = lookUp(PROGRAMS, programOf(args));
  const own = isReader(command) ? [] : program?.(args.slice(1), command) ?? [UNKNOWN_EFFECT];
  const redirected = command.redirects.flatMap(({ path, content, append }) =>
    writes(undefined, [path ?? UNKNOWN], content, append)
  );
  return [...own, ...redirected];
}

/** `npx rimraf a` is `rimraf a`, and so is `npx shx rm -r a`, nearly. */
export function withoutPackageRunner(args: string[]): string[] {
  if (!PACKAGE_RUNNERS.includes(programOf(args))) return args;
  const start = args.findIndex((word, index) => index && !/^(-.*|exec|dlx|shx)$/.test(word));
  return /^(rimraf|gate)$/.test(args[start]) || args[start - 1] === "shx"
    ? args.slice(start)
    : args;
}

function effectsOn(
  folder: string | undefined,
  words: string[],
  effect: (path: string) => FileEffect,
) {
  return words.filter((word) => word && word !== "/dev/null").map((word) => {
    const path = pathIn(folder, word);
    return path ? effect(path) : UNKNOWN_EFFECT;
  });
}

function removals(folder: string | undefined, words: string[], recursive: boolean) {
  return effectsOn(folder, words, (path) => ({ kind: "remove", path, recursive }));
}

function removeAll(words: string[], { folder }: SimpleCommand) {
  return removals(folder, parseOptions(words).operands, true);
}

function touches(folder: string | undefined, words: string[]) {
  return effectsOn(folder, words, (path) => ({ kind: "touch", path }));
}

function writes(folder: string | undefined, words: string[], text?: string, append = false) {
  const content = isKnown(text) ? text : undefined;
  return effectsOn(folder, words, (path) => ({ kind: "write", path, content, append }));
}

/** Each source of a `cp` or `mv`, with the path that it gets. */
function transfers(words: string[], folder?: string): { from?: string; to?: string }[] {
  const { operands, has, value } = parseOptions(words, "-t --target-directory -S --suffix -m");
  const named = value("-t", "--target-directory");
  const last = named ?? operands.pop();
  const target = pathIn(folder, last);
  const intoFolder = target && !has("-T", "--no-target-directory") &&
    (named || operands.length > 1 || last?.endsWith("/") || statOf(target)?.isDirectory);
  return operands.map((word) => ({
    from: pathIn(folder, word),
    to: intoFolder ? isKnown(word) ? join(target, basename(word)) : undefined : target,
  }));
}

function move(words: string[], { folder }: Pick<SimpleCommand, "folder">): FileEffect[] {
  return transfers(words, folder).flatMap(({ from, to }): FileEffect[] => {
    if (!from) return [...writes(folder, [to ?? ""]), UNKNOWN_EFFECT];
    return [{ kind: "move", path: from, to }, ...to ? [] : [UNKNOWN_EFFECT]];
  });
}

function copy(words: string[], { folder }: SimpleCommand): FileEffect[] {
  return transfers(words, folder).map(({ from, to }) => {
    const source = from === "/dev/null" ? { content: "" } : { copyOf: from };
    return to ? { kind: "write", path: to, ...source } : UNKNOWN_EFFECT;
  });
}

/** With `--delete`, each folder is replaced whole. Filters and remote paths are not modelled. */
function rsync(words: string[], { folder }: SimpleCommand): FileEffect[] {
  const { given, operands, has } = parseOptions(words);
  const isPlain = operands.every((word) => isKnown(word) && !word.includes(":")) &&
    given.every(({ name }) => /^(-[arvzhPq]|--(archive|delete(-\w+)?))$/.test(name));
  const target = pathIn(folder, operands.pop());
  if (!isPlain || !target || !has("-a", "--archive", "-r")) return [UNKNOWN_EFFECT];
  const copies = operands.map((word) => ({
    copyOf: pathIn(folder, word),
    path: /(^|\/)\.?$/.test(word) ? target : join(target, basename(word)),
  }));
  const deletes = given.some(({ name }) => name.startsWith("--delete"));
  return [
    ...removals(folder, deletes ? copies.map(({ path }) => path) : [], true),
    ...copies.map((copy): FileEffect => ({ kind: "write", ...copy })),
    UNKNOWN_EFFECT,
  ];
}

const DELETES_EVERY_LINE = /^((1,\$|0,\$|\/\^\/|\/\.\*?\/)?\s*d|s\/\^?\.\*\$?\/\/g?|Q);?$/;

function sed(words: string[], { folder }: SimpleCommand): FileEffect[] {
  // BSD's -i takes the suffix of the backup as a word of its own.
  const gnu = words.filter((word, index) => words[index - 1] !== "-i" || !/^(\.\w+)?$/.test(word));
  const { given, operands, has } = parseOptions(gnu, "-e --expression -f --file -i?");
  if (!has("-i", "--in-place")) return [UNKNOWN_EFFECT];
  const scripts = has("-e", "--expression", "-f", "--file")
    ? given.filter(({ name }) => /^--?e/.test(name)).map(({ value = "" }) => value)
    : operands.splice(0, 1);
  const empties = DELETES_EVERY_LINE.test(scripts[0]?.trim()) ||
    has("-n", "--quiet") && scripts.length > 0 && !scripts.join("").trim();
  return writes(folder, operands, empties ? "" : UNKNOWN);
}

function git(_: string[], command: SimpleCommand): FileEffect[] {
  const call = gitCall(command);
  if (!call) return [UNKNOWN_EFFECT];
  const { name, rest, folder } = call;
  const { operands, has, dashesAt } = parseOptions(rest, "-s --source -b -B");
  const restores = (words: string[]) =>
    effectsOn(folder, words, (path) => ({ kind: "restore", path }));
  if (["rm", "mv"].includes(name) && has("-n", "--dry-run", "--cached", "-h")) return [];
  if (name === "rm") return removals(folder, operands, has("-r"));
  if (name === "mv") return move(rest, call);
  if (name === "restore") {
    return has("-S", "--staged") && !has("-W", "--worktree") ? [] : restores(operands);
  }
  if (name !== "checkout" || has("-b", "-B")) return [UNKNOWN_EFFECT];
  const files = dashesAt === undefined
    ? operands.filter((word, index) => index || statOf(pathIn(folder, word) ?? ""))
    : operands.slice(dashesAt);
  return files.length ? restores(files) : [UNKNOWN_EFFECT];
}
