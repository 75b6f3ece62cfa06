import { join, relative, resolve } from "@std/path";
import { changedFiles } from "../format/changed_files.ts";
import { unknownFormatters } from "../format/choose_formatter.ts";
import { describeOutcome, type EditedFile, formatFiles } from "../format/format_files.ts";
import type { Project } from "../project/find_project.ts";
import { changesBetween, readTree } from "../project/tree.ts";
import { Session } from "../state/session.ts";
import { isInside, realPath, statOf } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import { type Command, DRY_RUN } from "./_command.ts";
import { here } from "./_here.ts";

/** A person who asks can wait longer than an edit can. */
const MIN_SECONDS = 60;

export const command: Command = {
  usage: "[FILE…]",
  summary: "Format files as an agent's edit would",
  details: "A folder stands for its uncommitted files, and no argument for the project's.\n" +
    "Exits 1 when a formatter failed, or one that the project calls for is not installed.",
  flags: DRY_RUN,
  async run(args, flags) {
    const { project, config } = await here();
    const [unknown] = unknownFormatters(config.format.use);
    if (unknown) throw new UserError(unknown);
    const named = new Set<string>();
    const folders = args.length ? [] : [project.root];
    for (const arg of args) {
      const path = realPath(resolve(arg));
      const stat = statOf(path);
      if (!stat) throw new UserError(`Cannot format "${arg}": there is no such file`);
      if (stat.isDirectory) folders.push(path);
      else named.add(relative(project.root, path));
    }
    const found = (await uncommitted(project, folders)).filter(({ path }) => !named.has(path));

    const scope = { project, config, session: new Session("gate format", project.root) };
    const outcomes = await formatFiles(scope, [...[...named].map((path) => ({ path })), ...found], {
      seconds: Math.max(MIN_SECONDS, config.format.timeout),
      signal: new AbortController().signal,
      seenByGit: !named.size,
      dryRun: !!flags["dry-run"],
    });
    const shown = outcomes.filter(({ path, status }) => named.has(path) || status !== "skipped");
    console.log(shown.map(describeOutcome).join("\n") || "No uncommitted file has a formatter.");
    const failed = outcomes.some(({ status, optedInBy }) =>
      status === "failed" || status === "timed out" || status === "missing" && optedInBy
    );
    return failed && !flags["dry-run"] ? 1 : 0;
  },
};

async function uncommitted({ root, gitFolder }: Project, folders: string[]): Promise<EditedFile[]> {
  if (!folders.length) return [];
  if (!gitFolder) throw new UserError(`Name the files to format: ${root} is not a git repository`);
  const tree = await readTree(root, AbortSignal.timeout(MIN_SECONDS * 1000));
  const changes = await changesBetween(root, { head: tree.head, files: [] }, tree);
  return changedFiles(changes, tree)
    .filter(({ path }) => folders.some((folder) => isInside(folder, join(root, path))));
}
