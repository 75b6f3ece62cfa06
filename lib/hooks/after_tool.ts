import type { Decision, HookContext, HookEvent } from "../types.ts";
import { type Call, toolContexts, untrustedNotice } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { trackTool } from "./_track_tool.ts";

export async function afterTool(event: HookEvent<"after-tool">, call: Call): Promise<Decision> {
  const contexts = await toolContexts(event, call);
  return combine(...await Promise.all(contexts.map(inProject)));
}

async function inProject(context: HookContext<"after-tool">): Promise<Decision> {
  const { event: { tool, succeeded }, session, project, config } = context;
  await trackTool(context);
  if (!project.trusted) return tool.kind === "edit" ? untrustedNotice(session, project) : {};
  if (tool.kind === "shell" && succeeded !== undefined) {
    await (await import("../checks/note_agent_run.ts")).noteAgentRun(context, tool.command);
  }
  const formats = tool.kind === "edit" && succeeded !== false && config.format.when === "edit";
  const formatted = formats
    ? await (await import("../format/format_edits.ts")).formatEdits(context, tool.edits)
    : {};
  return combine(formatted, await judge(context));
}
