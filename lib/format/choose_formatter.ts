import { basename, dirname, extname, join, resolve } from "@std/path";
import { FORMATTERS } from "../../formatters/mod.ts";
import { PROGRAM_FOLDERS } from "../catalog/paths.ts";
import type { Config } from "../model/config.ts";
import type { Formatter, Runnable, Sign } from "../model/formatter.ts";
import { foldersUp, statOf } from "../system/files.ts";
import type { Folder } from "../system/folder.ts";
import { isExecutable, searchPath, which } from "../system/which.ts";

type Use = Config["format"]["use"];

export interface Choice {
  formatter: Runnable;
  /** Absolute. Undefined when it is not installed. */
  program?: string;
  /** Where it starts. */
  cwd: string;
  /** The root-relative file, or the setting, by which the project opted in. */
  optedInBy?: string;
  /** The project has opted in, or the language has only this one style. */
  optedIn: boolean;
}

interface FoundFile {
  folder: Folder;
  name: string;
}

const PLACEHOLDER = "{file}";
/** Below this, one replaced word can be most of a file. */
const FEW_WORDS = 10;

/** The formatter for the root-relative `path`, if any takes it. */
export async function chooseFormatter(root: Folder, use: Use, path: string) {
  const [from, name] = [root.at(dirname(path)), basename(path)];
  const setting = await settingFor(use, path);
  if (setting !== undefined) return setting ? configuredChoice(from, setting) : undefined;

  const interpreter = extname(name) ? undefined : interpreterOf(from.read(name));
  const takers = FORMATTERS.filter(({ extensions, fileNames, interpreters }) =>
    extensions.some((extension) => name.toLowerCase().endsWith(extension)) ||
    fileNames?.includes(name) || interpreter && interpreters?.includes(interpreter)
  );
  if (takers.length) return chooseAmong(from, takers);
  return chooseAmong(from, FORMATTERS.filter(({ extendedBy }) => nearestSign(from, extendedBy)));
}

/** The nearest sign wins, and in one folder a config beats a hint. With none, the first installed. */
function chooseAmong(from: Folder, formatters: Formatter[]): Choice | undefined {
  const [claim] = formatters
    .flatMap((formatter) =>
      [formatter.configs, formatter.hints].flatMap((signs, weakness) => {
        const sign = nearestSign(from, signs);
        return sign ? { formatter, sign, weakness } : [];
      })
    )
    .sort((a, b) =>
      Number(!!a.formatter.fallback) - Number(!!b.formatter.fallback) ||
      b.sign.folder.path.length - a.sign.folder.path.length || a.weakness - b.weakness
    );
  if (claim) return choiceOf(from, claim.formatter, claim.sign);
  const defaults = formatters.filter(({ unconfigured }) => unconfigured)
    .map((formatter) => choiceOf(from, formatter));
  return defaults.find(({ program }) => program) ?? defaults.at(0);
}

/** What a value of `format.use` stands for. */
export function configuredChoice(from: Folder, setting: Exclude<Use[string], false>) {
  const formatter = typeof setting === "string"
    ? FORMATTERS.find(({ name }) => name === setting)
    : commandFormatter(setting.run);
  if (!formatter) return undefined;
  const choice = choiceOf(from, formatter, nearestSign(from, formatter.configs));
  return { ...choice, optedIn: true, optedInBy: "format.use" };
}

/** One line for each name in `format.use` that is no formatter. */
export function unknownFormatters(use: Use): string[] {
  const names = FORMATTERS.map(({ name }) => name);
  return Object.entries(use)
    .filter(([, setting]) => typeof setting === "string" && !names.includes(setting))
    .map(([glob, name]) =>
      `format.use names an unknown formatter, "${name}", so ${glob} is not formatted. ` +
      `Use one of ${names.join(", ")}, or { "run": ["command", "argument"] }.`
    );
}

/** The files called one of `names`, from `from` up to the root, nearest first. */
export function filesAbove(from: Folder, names: string[] = []): FoundFile[] {
  return from.lineage.flatMap((folder) =>
    names.filter((name) => name.includes("/") ? folder.has(name) : folder.entries.has(name)).map((
      name,
    ) => ({ folder, name }))
  );
}

function nearestSign(from: Folder, signs: Sign[] = []): FoundFile | undefined {
  const found = signs.flatMap(({ files, has, lacks }) =>
    filesAbove(from, files).filter(({ folder, name }) =>
      (has?.test(folder.read(name)) ?? true) && !lacks?.test(folder.read(name))
    )
  );
  return found.sort((a, b) => b.folder.path.length - a.folder.path.length).at(0);
}

function choiceOf(from: Folder, formatter: Runnable, sign?: FoundFile): Choice {
  return {
    formatter,
    program: findProgram(from, formatter),
    cwd: (formatter.startsBesideFile ? from : sign?.folder)?.absolute() ?? from.files.root,
    optedInBy: sign?.folder.pathOf(sign.name),
    optedIn: !!sign || formatter.unconfigured === "standard",
  };
}

/** The nearest install, or else the one on PATH. */
function findProgram(from: Folder, { name }: Runnable): string | undefined {
  const { root } = from.files;
  if (name.includes("/")) return [resolve(root, name)].find(isExecutable);
  // A worktree or a workspace member uses the install above it, but not one in a shared folder.
  const own = foldersUp(from.absolute())
    .filter((folder) => folder.length >= root.length || !(statOf(folder)!.mode! & 0o002))
    .flatMap((folder) => PROGRAM_FOLDERS.map((programs) => join(folder, programs)));
  return which(name, [...own, ...searchPath()]);
}

/** The last match wins, so that a project's rules override the user's. */
async function settingFor(use: Use, path: string): Promise<Use[string] | undefined> {
  const rules = Object.entries(use).filter(([glob]) => glob);
  if (!rules.length) return undefined;
  const { matchesAny } = await import("../text/matches_any.ts");
  return rules.findLast(([glob]) => matchesAny([glob])(path))?.[1];
}

function interpreterOf(text: string): string | undefined {
  return text.match(/^#![ \t]*(?:\S*\/env +(?:-\S+ +)*|\S*\/)?([\w-]+)/)?.[1];
}

/** A command from `format.use`, as a formatter. */
function commandFormatter([name, ...args]: string[]): Runnable {
  const namesFile = args.some((arg) => arg.includes(PLACEHOLDER));
  return {
    name,
    configs: [],
    args: ({ path }) => args.map((arg) => arg.replaceAll(PLACEHOLDER, () => path)),
    read({ code, stdout }, input) {
      if (code) return undefined;
      // A command that works in place prints a report, which must never replace the file.
      const [given, printed] = [wordsOf(input), wordsOf(stdout)];
      const lost = [...given].filter((word) => !printed.has(word)).length;
      if (stdout && lost > given.size / 2 && (namesFile || lost > FEW_WORDS)) {
        throw new Error("its output is not the file's text. It must read stdin and write stdout.");
      }
      return stdout;
    },
  };
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}
