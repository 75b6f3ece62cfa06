import type { Decision, HookEvent } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { readSnapshot } from "../turn/snapshot.ts";
import { type Call, toolContexts, untrustedNotice } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { trackTool } from "./_track_tool.ts";

export async function afterTool(event: HookEvent<"after-tool">, call: Call): Promise<Decision> {
  const contexts = await toolContexts(event, call);
  return combine(...await Promise.all(contexts.map(inProject)));
}

async function inProject(context: HookContext<"after-tool">): Promise<Decision> {
  const { event: { tool, succeeded }, session, project, config } = context;
  const formats = project.trusted && succeeded !== false && config.format.when === "edit";
  const formatted = formats && tool.kind === "edit"
    ? await (await import("../format/format_edits.ts")).formatEdits(context, tool.edits)
    : {};
  // After formatting, so that the entry's time is that of the file as it now is.
  await trackTool(context);
  if (!project.trusted) return tool.kind === "edit" ? untrustedNotice(session, project) : {};
  if (tool.kind === "shell" && succeeded !== undefined && namesACheck(context, tool.command)) {
    await (await import("../checks/run/note_agent_run.ts")).noteAgentRun(context, tool.command);
  }
  return combine(formatted, await judge(context));
}

/** Most commands have no word in common with a check, and need not be parsed. */
function namesACheck(context: HookContext, command: string): boolean {
  const words = new Set(command.split(/[^\w.+-]+/));
  return !!readSnapshot(context)?.checks?.some(({ programs }) =>
    programs?.some((p) => words.has(p))
  );
}
