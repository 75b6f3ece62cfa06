import { basename, dirname, extname, join, relative, resolve } from "@std/path";
import { FORMATTERS } from "../../formatters/mod.ts";
import type { Config } from "../model/config.ts";
import type { Formatter, Runnable } from "../model/formatter.ts";
import { isExecutable } from "../system/which.ts";
import { commandFormatter } from "./_command_formatter.ts";
import type { FoundFile, Surroundings } from "./_surroundings.ts";

export type Use = Config["format"]["use"];

export interface Choice {
  formatter: Runnable;
  /** Absolute. Undefined when it is not installed. */
  program?: string;
  /** Where it starts. */
  folder: string;
  /** The root-relative file, or the setting, by which the project opted in. */
  optedInBy?: string;
  /** The project has opted in, or the language has only this one style. */
  optedIn: boolean;
}

/** The formatter for the file at the absolute `path`, if any takes it. */
export async function chooseFormatter(
  around: Surroundings,
  use: Use,
  path: string,
  readFirstLine: () => string,
): Promise<Choice | undefined> {
  const from = dirname(path);
  const setting = await settingFor(use, relative(around.root, path));
  if (setting !== undefined) return setting ? configuredChoice(around, from, setting) : undefined;

  const interpreter = extname(path) ? undefined : interpreterOf(readFirstLine());
  const name = basename(path);
  const takers = FORMATTERS.filter(({ extensions, fileNames, interpreters }) =>
    extensions.some((extension) => name.toLowerCase().endsWith(extension)) ||
    fileNames?.includes(name) || interpreter && interpreters?.includes(interpreter)
  );
  const extended = () => FORMATTERS.filter((each) => around.nearestSign(from, each.extendedBy));
  return chooseAmong(around, from, takers.length ? takers : extended());
}

/** The nearest sign wins, and in one folder a config beats a hint. With none, the first installed. */
function chooseAmong(around: Surroundings, from: string, formatters: Formatter[]) {
  const [claim] = formatters
    .flatMap((formatter) =>
      [formatter.configs, formatter.hints].flatMap((signs, weakness) => {
        const sign = around.nearestSign(from, signs);
        return sign ? { formatter, sign, weakness } : [];
      })
    )
    .sort((a, b) =>
      Number(!!a.formatter.fallback) - Number(!!b.formatter.fallback) ||
      b.sign.folder.length - a.sign.folder.length || a.weakness - b.weakness
    );
  if (claim) return choiceOf(around, from, claim.formatter, claim.sign);
  const defaults = formatters.filter(({ unconfigured }) => unconfigured)
    .map((formatter) => choiceOf(around, from, formatter));
  return defaults.find(({ program }) => program) ?? defaults.at(0);
}

/** What a value of `format.use` stands for. */
export function configuredChoice(
  around: Surroundings,
  from: string,
  setting: Exclude<Use[string], false>,
): Choice | undefined {
  const configured = { optedIn: true, optedInBy: "format.use" };
  if (typeof setting === "string") {
    const formatter = FORMATTERS.find(({ name }) => name === setting);
    const sign = around.nearestSign(from, formatter?.configs);
    return formatter && { ...choiceOf(around, from, formatter, sign), ...configured };
  }
  const formatter = commandFormatter(setting.run);
  const { name } = formatter;
  const program = name.includes("/")
    ? [resolve(around.root, name)].find(isExecutable)
    : around.program(from, formatter);
  return { formatter, program, folder: around.root, ...configured };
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

function choiceOf(around: Surroundings, from: string, formatter: Formatter, sign?: FoundFile) {
  return {
    formatter,
    program: around.program(from, formatter),
    folder: formatter.startsBesideFile ? from : sign?.folder ?? around.root,
    optedInBy: sign && relative(around.root, join(sign.folder, sign.name)),
    optedIn: !!sign || formatter.unconfigured === "standard",
  } satisfies Choice;
}

/** The last match wins, so that a project's rules override the user's. */
async function settingFor(use: Use, path: string): Promise<Use[string] | undefined> {
  const rules = Object.entries(use).filter(([glob]) => glob);
  if (!rules.length) return undefined;
  const { matchesAny } = await import("../text/matches_any.ts");
  return rules.findLast(([glob]) => matchesAny([glob])(path))?.[1];
}

function interpreterOf(firstLine: string): string | undefined {
  return firstLine.match(/^#!\s*(?:\S*\/env\s+(?:-\S+\s+)*|\S*\/)?([\w-]+)/)?.[1];
}
