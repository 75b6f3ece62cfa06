import { basename, dirname, join, relative } from "@std/path";
import { FORMATTERS } from "../../formatters/mod.ts";
import type { Config } from "../model/config.ts";
import type { Project } from "../model/project.ts";
import { isInside, listFolder } from "../system/files.ts";
import { rootFolder } from "../system/folder.ts";
import { gitFields } from "../system/git.ts";
import {
  type Choice,
  chooseFormatter,
  configuredChoice,
  unknownFormatters,
} from "./choose_formatter.ts";

const MAX_EXAMPLES = 2000;

/** Rows for `--dry-run`: each formatter that applies here and why. No project code runs. */
export async function explainFormatters(project: Project, config: Config): Promise<string[][]> {
  const { when, use } = config.format;
  if (when === "never") return [["none", "", 'format.when is "never"']];
  const root = rootFolder(project.root);
  const rows = new Map<string, { name: string; files: Set<string>; why: string }>();
  function add(files: string, choice?: Choice): void {
    if (!choice) return;
    const [name, why] = [choice.formatter.name, explain(project.root, choice)];
    const row = rows.get(name + why) ?? { name, files: new Set(), why };
    rows.set(name + why, row);
    row.files.add(files);
  }

  for (const [glob, setting] of Object.entries(use)) {
    if (setting) add(glob, await configuredChoice(root, setting));
  }
  for (const [path, extension] of await examples(project)) {
    const choice = await chooseFormatter(root, use, path);
    if (choice?.optedInBy !== "format.use") add(extension, choice);
  }
  return [
    ...[...rows.values()].map(({ name, files, why }) => [name, [...files].sort().join(" "), why]),
    ...Object.keys(use).filter((glob) => !use[glob]).map((glob) => ["none", glob, "format.use"]),
    ...unknownFormatters(use).map((problem) => ["unknown", "", problem]),
  ];
}

function explain(root: string, { program, optedIn, optedInBy }: Choice): string {
  const reason = optedInBy ??
    (optedIn ? "the language's standard" : "only where the files around agree with it");
  if (!program) return optedInBy ? `${reason}; not installed` : "not installed";
  return `${reason}; ${isInside(root, program) ? relative(root, program) : program}`;
}

/** One file of each kind from each folder, with its extension. The shallowest come first. */
async function examples({ root, gitFolder }: Project): Promise<[string, string][]> {
  const paths = gitFolder
    ? await gitFields(root, ["ls-files", "-zco", "--exclude-standard"]).catch(() => [])
    : listFolder(root).map(({ name }) => name);
  const known = new Set(FORMATTERS.flatMap(({ extensions }) => extensions));
  const kinds = new Map<string, [string, string]>();
  for (const path of paths) {
    const extension = basename(path).match(/\.[^.]+$/)?.[0] ?? "";
    if (known.has(extension)) kinds.set(join(dirname(path), extension), [path, extension]);
  }
  const depth = (path: string) => path.split("/").length;
  return [...kinds.values()].sort(([a], [b]) => depth(a) - depth(b)).slice(0, MAX_EXAMPLES);
}
