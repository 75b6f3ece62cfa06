import { relative } from "@std/path";
import { isCache, isInstalled } from "../../lib/catalog/paths.ts";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { MAX_SAVED } from "../../lib/model/limits.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { type KnownEffect, withRealPaths } from "../../lib/shell/effects_of.ts";
import { fileEffects } from "../../lib/shell/file_effects.ts";
import { Discards } from "../../lib/shell/git/discards.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { programOf } from "../../lib/shell/words.ts";
import { homeFolder, isFolder, isInside, linkStatOf, realPath } from "../../lib/system/files.ts";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { grouped, listed } from "../../lib/text/wording.ts";
import { Losses, type LostFile } from "./losses.ts";
import { fitsLimits, saveLosses } from "./save.ts";

type Context = HookContext<"before-tool">;

/** Without any of these, a repository's history is gone. */
const HISTORY = /^(|objects|objects\/pack|refs|refs\/heads|packed-refs|HEAD)$/;
const MAX_SUGGESTED_FILES = 12;

export async function weighLosses(
  context: Context,
  commands: SimpleCommand[],
  effects: KnownEffect[],
): Promise<Finding[]> {
  const { event: { tool }, session } = context;
  const text = tool.kind === "shell" ? tool.command : "";
  const discards = new Discards({
    launchFolder: session.launchFolder,
    text,
    isWorthless: (path) => isInstalled(path) || isCache(path) || isCache(`${path}/`),
  });
  await (tool.kind === "shell" ? discards.play(commands) : discards.playEffects(effects));
  const losses = new Losses(session, discards);
  const vital = await vitalLoss(context, withoutGits(effects, commands), losses);
  await losses.find(commands);

  const message = vital
    ? `This would remove ${vital}. Remove only what you made, by name, or ask the user.`
    : othersWork(losses, context, commands) ?? tooLarge(losses, context);
  return [{ message, beforeCall: () => saveLosses(losses, context) }];
}

/** `git rm -r .` takes only tracked files. */
function withoutGits(effects: KnownEffect[], commands: SimpleCommand[]): KnownEffect[] {
  const others = commands.filter(({ args }) => programOf(args) !== "git");
  return others.length < commands.length ? withRealPaths(others.flatMap(fileEffects)) : effects;
}

async function vitalLoss({ session, project }: Context, effects: KnownEffect[], losses: Losses) {
  const removed = effects.flatMap((effect) =>
    effect.kind === "remove" && (effect.recursive || !isFolder(effect.path)) &&
      linkStatOf(effect.path)
      ? effect.path
      : []
  );
  if (removed.some((path) => isInside(path, homeFolder()))) {
    return `the home folder (${homeFolder()})`;
  }
  const launch = findProject(session.launchFolder);
  if (launch.gitFolder && removed.some((path) => isInside(path, launch.root))) {
    return `the whole project (${launch.root})`;
  }
  const others = removed.filter((path) => /\/\.git(\/|$)/.test(path))
    .map((path) => findProject(path.replace(/\/\.git(\/.*)?$/, ""), session.launchFolder));
  for (const repository of [launch, project, ...others]) {
    const { root, gitFolder } = repository;
    const inGit = [gitFolder, `${root}/.git`].flatMap((folder) =>
      removed.flatMap((path) => folder && isInside(folder, path) ? relative(folder, path) : [])
    );
    if (
      !gitFolder || !inGit.some((path) => HISTORY.test(path)) || await losses.isScratch(repository)
    ) continue;
    losses.addGitFolder(repository);
    return `git's data for ${root}, with every commit, branch and stash that was never pushed`;
  }
}

function othersWork(
  { files, refs, repositories }: Losses,
  context: Context,
  commands: SimpleCommand[],
) {
  const others = files.filter(({ verdict }) => verdict === "others");
  const lostRefs = refs.filter(({ isOthers }) => isOthers);
  const names = [
    ...repositories.map((root) => `the unpushed commits in ${shown(root, context)}`),
    ...lostRefs.map(({ branch, subject }) =>
      branch ? `the unmerged branch ${branch}` : `the stash "${subject}"`
    ),
    ...new Set(others.map(({ file }) => shown(file, context))),
  ];
  if (!names.length) return undefined;
  const advice = [
    others.length && narrowerCommand(files, context),
    others.some(({ isTracked }) => isTracked) && keepingCommand(commands),
    lostRefs.some(({ branch }) => branch) && "`git branch -d` deletes only what is merged.",
    lostRefs.some(({ branch }) => !branch) && "Drop only a stash that you made, by its name.",
  ].filter(Boolean);
  return `This would discard work that this session did not make and that git cannot bring back: ` +
    `${listed(names)}. ${advice.join(" ") || "Leave it, or ask the user."}`;
}

function narrowerCommand(files: LostFile[], context: Context): string {
  const others = new Set(files.flatMap(({ file, verdict }) => verdict === "others" ? file : []));
  const own = files.filter(({ file, verdict }) => verdict === "own" && !others.has(file));
  const wordsOf = (some: LostFile[]) => {
    const words = [...new Set(some.map(({ file }) => shellQuote(shown(file, context))))];
    return words.length > MAX_SUGGESTED_FILES ? "FILE…" : words.join(" ");
  };
  const { tracked, untracked } = Object.groupBy(
    own,
    (file) => file.isTracked ? "tracked" : "untracked",
  );
  const commands = [
    tracked && `\`git restore --staged --worktree -- ${wordsOf(tracked)}\``,
    untracked && `\`rm -- ${wordsOf(untracked)}\``,
  ].filter(Boolean);
  return commands.length
    ? `To discard only your own changes: ${commands.join(" and ")}.`
    : "Leave it in place: remove only what you made, by name, and undo your edits to these files by editing.";
}

function keepingCommand(commands: SimpleCommand[]): string {
  const reset = commands.find(({ args }) => args.includes("reset") && args.includes("--hard"));
  const target = reset?.args.slice(reset.args.indexOf("reset") + 1).find((word) =>
    /^[\w@][\w@{}~^./-]*$/.test(word)
  );
  return target && target !== "HEAD"
    ? `\`git reset --keep ${target}\` moves the branch and keeps uncommitted work.`
    : "For a clean tree, `git stash -u` sets all aside until `git stash pop`.";
}

function tooLarge(losses: Losses, context: Context): string | undefined {
  const needed = losses.files.filter(({ verdict }) => verdict !== "dispensable");
  if (fitsLimits(needed) && !losses.isPartial) return undefined;
  const largest = needed.toSorted((a, b) => b.size - a.size).map(({ file }) =>
    shown(file, context)
  );
  return `This would destroy more than gate can save first (${grouped(MAX_SAVED.files)} files or ` +
    `${MAX_SAVED.bytes / 2 ** 20} MB): ${
      listed(largest, 3)
    }. Move it out of the project instead, or ask the user.`;
}

function shown(path: string, { event }: Context): string {
  return relative(realPath(event.cwd), path) || ".";
}
