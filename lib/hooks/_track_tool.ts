import type { HookContext } from "../model/gates.ts";
import type { Scope } from "../model/project.ts";
import { exists, isInside, remove } from "../system/files.ts";
import { recordToolUse } from "../turn/journal.ts";
import { authorsClock } from "../turn/rewrites.ts";

/** Notes a tool call for the stop: that it happened, and the project that it may change. */
export async function trackTool(context: HookContext<"before-tool" | "after-tool">): Promise<void> {
  const { event, session, project } = context;
  const { tool } = event;
  const files = tool.kind === "edit"
    ? tool.edits.flatMap(({ path, movedFrom }) => movedFrom ? [movedFrom, path] : path)
    : undefined;
  const recorded = recordToolUse(session, {
    phase: event.kind === "before-tool" ? "started" : "finished",
    tool: tool.name,
    kind: tool.kind,
    cwd: event.cwd,
    subagent: event.subagentId,
    command: tool.kind === "shell" ? tool.command : undefined,
    background: tool.kind === "shell" && tool.background || undefined,
    files,
    found: event.kind === "before-tool" ? files && timesOf(files, context) : undefined,
    succeeded: event.kind === "after-tool" ? event.succeeded : undefined,
  });
  const snapshot = session.projectPath(project.root, "snapshot.json");
  // Without the entry, the stop would take this tool's changes for the person's.
  if (!recorded) remove(snapshot);
  if (tool.kind === "read" || !project.trusted) return;

  const hasSnapshot = exists(snapshot);
  const entering = !hasSnapshot && !isInside(project.root, session.launchFolder);
  const needsOriginals = event.kind === "before-tool" && tool.kind === "edit" &&
    !(hasSnapshot && project.gitFolder);
  if (!entering && !needsOriginals) return;
  const { enterProject, keepOriginals } = await import("./_snapshots.ts");
  if (entering) await enterProject(context);
  if (needsOriginals) keepOriginals(context, tool.edits);
}

function timesOf(files: string[], scope: Scope): number[] {
  const writtenAt = authorsClock(scope);
  return files.map((file) => exists(file) ? writtenAt(file) : 0);
}
