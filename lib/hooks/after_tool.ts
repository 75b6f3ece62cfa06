import type { Decision, HookEvent } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { namesACheck, scheduleAhead, takeNews } from "./_background.ts";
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
  const judged = await judge(context);
  scheduleAhead(context);
  return combine(formatted, judged, takeNews(context));
}
