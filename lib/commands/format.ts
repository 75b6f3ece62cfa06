import { join, relative, resolve } from "@std/path";
import { allGates } from "../../gates/mod.ts";
import { loadConfig } from "../config/load.ts";
import { changedFiles } from "../format/changed_files.ts";
import { unknownFormatters } from "../format/choose_formatter.ts";
import { describeOutcome, type EditedFile, formatFiles } from "../format/format_files.ts";
import type { Config } from "../model/config.ts";
import type { Project, Scope } from "../model/project.ts";
import { findProject, findProjectOfFile } from "../project/find_project.ts";
import { openSession } from "../state/session.ts";
import { isInside, realPath, statOf } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import { changesBetween, readTree } from "../turn/tree.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";
import { here } from "./cli/here.ts";

/** A person who asks can wait longer than an edit can. */
const MIN_SECONDS = 60;

interface Argument {
  path: string;
  isFolder: boolean;
  project: Project;
}

export const command: Command = {
  usage: "[FILE…]",
  summary: "Format files as an agent's edit would",
  details: "A folder stands for its uncommitted files, and no argument for the project's.\n" +
    "Exits 1 when a formatter failed, or one that the project calls for is not installed.",
  flags: DRY_RUN,
  async run(args, flags) {
    const own = await here();
    const located = (args.length ? args : [own.project.root]).map(locate);
    let code = 0;
    for (const [root, group] of Map.groupBy(located, ({ project }) => project.root)) {
      const [{ project }] = group;
      const config = root === own.project.root ? own.config : await loadConfig(project, allGates);
      if (!await formatIn(project, config, group, !!flags["dry-run"])) code = 1;
    }
    return code;
  },
};

function locate(argument: string): Argument {
  const path = realPath(resolve(argument));
  const isFolder = statOf(path)?.isDirectory;
  const refusal = (why: string) => new UserError(`Cannot format "${argument}": ${why}`);
  if (isFolder === undefined) throw refusal("there is no such file");
  const project = (isFolder ? findProject : findProjectOfFile)(path, Deno.cwd());
  if (!project.trusted) throw refusal(`it is outside this project. Run gate in ${project.root}`);
  if (isFolder && !project.gitFolder) throw refusal("outside git, name each file");
  return { path, isFolder, project };
}

/** Prints what became of each file, and says whether all went well. */
async function formatIn(project: Project, config: Config, args: Argument[], dryRun: boolean) {
  const { root } = project;
  const [unknown] = unknownFormatters(config.format.use);
  if (unknown) throw new UserError(unknown);
  const named = new Set(args.flatMap(({ path, isFolder }) => isFolder ? [] : relative(root, path)));
  const folders = args.flatMap(({ path, isFolder }) => isFolder ? path : []);
  const scope = { project, config, session: openSession("gate format", root) };
  const found = (await uncommitted(scope, folders)).filter(({ path }) => !named.has(path));

  const outcomes = await formatFiles(scope, [...[...named].map((path) => ({ path })), ...found], {
    seconds: Math.max(MIN_SECONDS, config.format.timeout),
    signal: new AbortController().signal,
    dryRun,
  });
  const shown = outcomes.filter(({ path, status }) => named.has(path) || status !== "skipped");
  console.log(shown.map(describeOutcome).join("\n") || "No uncommitted file has a formatter.");
  return dryRun ||
    !outcomes.some(({ status, optedInBy }) =>
      status === "failed" || status === "timed out" || status === "missing" && optedInBy
    );
}

async function uncommitted(scope: Scope, folders: string[]): Promise<EditedFile[]> {
  if (!folders.length) return [];
  const { root } = scope.project;
  const tree = await readTree(root, AbortSignal.timeout(MIN_SECONDS * 1000));
  const changes = await changesBetween(root, { head: tree.head, files: [] }, tree);
  return (await changedFiles(scope, changes, tree))
    .filter(({ path }) => folders.some((folder) => isInside(folder, join(root, path))));
}
