// Every command that may matter to a guard gets this far, so git and the catalogue wait until one
// is known to take something away.
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { effectsOf, type KnownEffect } from "../../lib/shell/effects_of.ts";
import { linkStatOf } from "../../lib/system/files.ts";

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
  if (!callsGit && !effects.some(takesAway)) return [];
  return await (await import("./weigh.ts")).weighLosses(context, commands, effects);
}

function takesAway(effect: KnownEffect): boolean {
  if (effect.kind === "move") return true;
  const replaces = effect.kind === "write" && !effect.append && !effect.path.endsWith(".log");
  return (replaces || effect.kind === "remove") && linkStatOf(effect.path) !== undefined;
}
