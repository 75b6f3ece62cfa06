import { basename, dirname, extname, join, resolve } from "@std/path";
import { FORMATTERS, OTHER_STYLES } from "../../formatters/mod.ts";
import { ECOSYSTEMS } from "../catalog/ecosystems/mod.ts";
import { PROGRAM_FOLDERS } from "../catalog/paths.ts";
import type { Config, FormatCommand } from "../model/config.ts";
import type { Formatter, Runnable, Sign, Style } from "../model/formatter.ts";
import { foldersUp, statOf } from "../system/files.ts";
import type { Folder } from "../system/folder.ts";
import { isExecutable, searchPath, which } from "../system/which.ts";
import { type FoundFile, nearestSign } from "./_signs.ts";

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

const PLACEHOLDER = "{file}";

/** The formatter for the root-relative `path`, if any takes it. */
export async function chooseFormatter(root: Folder, use: Use, path: string) {
  const [from, name] = [root.at(dirname(path)), basename(path)];
  const setting = await settingFor(use, path);
  if (setting !== undefined) return setting ? configuredChoice(from, setting) : undefined;

  const interpreter = extname(name) ? undefined : interpreterOf(from.read(name));
  const takes = ({ extensions }: Style) =>
    extensions.some((each) => name.toLowerCase().endsWith(each));
  const takers = FORMATTERS.filter((each) =>
    takes(each) || each.fileNames?.includes(name) ||
    interpreter && each.interpreters?.includes(interpreter)
  );
  const extended = () => FORMATTERS.filter(({ extendedBy }) => nearestSign(from, extendedBy));
  const formatters = takers.length ? takers : extended();
  const claim = bestClaim(from, name, [...OTHER_STYLES.filter(takes), ...formatters]);
  if (!claim) return defaultChoice(from, formatters);
  const formatter = formatters.find((each) => each === claim.style);
  return formatter && choiceOf(from, formatter, claim.sign);
}

/** The nearest sign wins. In one folder, a config with a hint beats a config, and that a hint. */
function bestClaim(from: Folder, name: string, styles: Style[]) {
  const forFile = (signs: Sign[] = []) =>
    signs.filter(({ only }) => only?.some((ending) => name.endsWith(ending)) ?? true);
  const claims = styles.flatMap((style) => {
    const config = nearestSign(from, forFile(style.configs));
    const hint = nearestSign(from, forFile(style.hints));
    return [
      config ? { style, sign: config, strength: hint ? 2 : 1 } : [],
      hint ? { style, sign: hint, strength: 0 } : [],
    ].flat();
  });
  return claims.sort((a, b) =>
    Number(!!a.style.fallback) - Number(!!b.style.fallback) ||
    b.sign.folder.path.length - a.sign.folder.path.length || b.strength - a.strength
  ).at(0);
}

/** For a file with no sign. A project that chose a rival for its other files did not choose this. */
async function defaultChoice(from: Folder, formatters: Formatter[]): Promise<Choice | undefined> {
  const hasChosenRival = ({ extensions }: Formatter) =>
    [...OTHER_STYLES, ...FORMATTERS].some((rival) =>
      !rival.fallback && rival.extensions.includes(extensions[0]) &&
      bestClaim(from, extensions[0], [rival])
    );
  const defaults = formatters.filter((each) => each.unconfigured && !hasChosenRival(each));
  const traced = defaults.filter(({ traces }) => nearestSign(from, traces));
  const choices = await Promise.all([...traced, ...defaults].map((one) => choiceOf(from, one)));
  return choices.find(({ program }) => program) ?? choices.at(0);
}

/** What a value of `format.use` stands for. */
export async function configuredChoice(from: Folder, setting: Exclude<Use[string], false>) {
  const formatter = typeof setting === "string"
    ? FORMATTERS.find(({ name }) => name === setting)
    : commandFormatter(setting);
  if (!formatter) return undefined;
  const choice = await choiceOf(from, formatter, nearestSign(from, formatter.configs));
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

async function choiceOf(from: Folder, formatter: Runnable, sign?: FoundFile): Promise<Choice> {
  return {
    formatter,
    program: await findProgram(from, formatter),
    cwd: (formatter.startsBesideFile ? from : sign?.folder)?.absolute() ?? from.files.root,
    optedInBy: sign?.folder.pathOf(sign.name),
    optedIn: !!sign || formatter.unconfigured === "standard",
  };
}

/** The nearest install, or else the one on PATH. */
async function findProgram(from: Folder, { name }: Runnable): Promise<string | undefined> {
  const { root } = from.files;
  if (name.includes("/")) return [resolve(root, name)].find(isExecutable);
  const own = from.lineage.flatMap((folder) =>
    PROGRAM_FOLDERS.filter((programs) => folder.entries.has(programs.split("/")[0]))
      .map((programs) => folder.absolute(programs))
  );
  // A worktree or a workspace member uses the install above it, but not one in a shared folder.
  const above = () =>
    foldersUp(dirname(root)).filter((folder) => !(statOf(folder)!.mode! & 0o002))
      .flatMap((folder) => PROGRAM_FOLDERS.map((programs) => join(folder, programs)));
  const outside = () => Promise.all(ECOSYSTEMS.map((each) => each.programsOutside?.(from) ?? []));
  return which(name, own) ??
    which(name, [...(await outside()).flat(), ...above(), ...searchPath()]);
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
function commandFormatter({ run: [name, ...args], rewrites }: FormatCommand): Runnable {
  // A command often wraps a known formatter, as `yarn prettier` does.
  const wrapped = FORMATTERS.find((each) =>
    [name, ...args].some((word) => word.endsWith(each.name))
  );
  return {
    name,
    configs: [],
    args: ({ path }) => args.map((arg) => arg.replaceAll(PLACEHOLDER, () => path)),
    rewords: wrapped?.rewords,
    rewrites,
  };
}
