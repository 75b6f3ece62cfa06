import { allGates } from "../../gates/mod.ts";
import { loadConfig, pinnedConfig } from "../config/load.ts";
import type { Decision, EventKind, HookEvent } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import type { Project, Session } from "../model/project.ts";
import { findProject, findProjectOfFile } from "../project/find_project.ts";
import { openSession } from "../state/session.ts";
import { realPath } from "../system/files.ts";
import { maskSecretsOf } from "../text/mask_secrets.ts";
import { shellQuote } from "../text/shell_quote.ts";

/** What every handler is given beside its event. */
export interface Call {
  session: Session;
  signal: AbortSignal;
}

export function sessionOf(event: HookEvent): Session {
  return openSession(event.sessionId, realPath(event.launchFolder ?? event.cwd));
}

export async function contextFor<Kind extends EventKind>(
  event: HookEvent<Kind>,
  { session, signal }: Call,
  project = findProject(event.cwd, session.launchFolder),
): Promise<HookContext<Kind>> {
  maskSecretsOf(project.root);
  const config = pinnedConfig({ session, project }) ?? await loadConfig(project, allGates);
  return { event, session, project, config, signal };
}

/** One context for each project that a tool call touches, with that project's edits alone. */
export function toolContexts<Kind extends "before-tool" | "after-tool">(
  event: HookEvent<Kind>,
  call: Call,
): Promise<HookContext<Kind>[]> {
  const { tool } = event;
  if (tool.kind !== "edit" || !tool.edits.length) return Promise.all([contextFor(event, call)]);
  const located = tool.edits.map((edit) => ({
    project: findProjectOfFile(edit.path, call.session.launchFolder),
    edit: { ...edit, path: realPath(edit.path) },
  }));
  const groups = [...Map.groupBy(located, ({ project }) => project.root).values()];
  return Promise.all(groups.map((group) => {
    const narrowed = { ...event, tool: { ...tool, edits: group.map(({ edit }) => edit) } };
    return contextFor<Kind>(narrowed, call, group[0].project);
  }));
}

/** Tells the person, once, why gate leaves a repository alone. */
export function untrustedNotice(session: Session, { root, gitFolder }: Project): Decision {
  if (!gitFolder || !session.once(`untrusted ${root}`)) return {};
  return {
    notice: `gate: the agent was not started in ${root}, so none of its checks, formatters or ` +
      `gates run. To allow them: gate trust ${shellQuote(root)}`,
  };
}
