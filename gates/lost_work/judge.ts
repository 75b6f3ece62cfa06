// Every command that may matter to a guard gets this far, so git and the catalogue wait until one
// is known to take something away.
import { dirname } from "@std/path";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { effectsOf, type KnownEffect } from "../../lib/shell/effects_of.ts";
import { MAX_REPOSITORIES } from "../../lib/shell/limits.ts";
import { isInside, linkStatOf } from "../../lib/system/files.ts";

const DISCARDING =
  /^(reset|restore|checkout|checkout-index|read-tree|switch|clean|stash|branch|update-ref|worktree|submodule)$/;

export async function judgeLostWork(context: HookContext<"before-tool">): Promise<Finding[]> {
  const { event } = context;
  const effects = await effectsOf(event);
  const commands = event.tool.kind === "shell"
    ? await (await import("../../lib/shell/commands_of.ts")).commandsOf(event)
    : [];
  const callsGit = commands.some(({ args }) =>
    args[0]?.endsWith("git") && args.some((word) => DISCARDING.test(word))
  );
  const findings = callsGit || effects.some(takesAway)
    ? await (await import("./weigh.ts")).weighLosses(context, commands, effects)
    : [];
  return [...findings, ...firstLooks(context, effects)];
}

/** No prompt has shown whose work lies in another worktree, and this call may write on top of it. */
function firstLooks(context: HookContext<"before-tool">, effects: KnownEffect[]): Finding[] {
  const { session, project } = context;
  const outside = effects.filter(({ kind, path }) =>
    kind === "write" && !isInside(project.root, path)
  );
  const projects = [
    project,
    ...outside.slice(0, MAX_REPOSITORIES).map(({ path }) =>
      findProject(dirname(path), session.launchFolder)
    ),
  ];
  return projects
    .filter(({ root, gitFolder, trusted }) =>
      gitFolder && trusted && !isInside(root, session.launchFolder)
    )
    .map((project) => ({
      async beforeCall() {
        if (!session.once(`first look at ${project.root}`)) return undefined;
        await (await import("./turns.ts")).noteTurnStart({ ...context, project });
      },
    }));
}

function takesAway(effect: KnownEffect): boolean {
  if (effect.kind === "move") return true;
  const replaces = effect.kind === "write" && !effect.append && !effect.path.endsWith(".log");
  return (replaces || effect.kind === "remove") && linkStatOf(effect.path) !== undefined;
}
