import type { Decision } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { neverThrowing } from "./_never_throwing.ts";
import { Memories } from "./memories.ts";
import { readContext } from "./project_context.ts";

/** Offers the context that an earlier session left in this project. */
export function onSessionStart(context: HookContext<"session-start">): Promise<Decision> {
  return neverThrowing(offerContext(context));
}

async function offerContext(context: HookContext<"session-start">): Promise<Decision> {
  const { project, session } = context;
  const saved = await readContext(project, Memories.inHook(context).honcho);
  if (!saved?.text || session.id && saved.session === session.id) return {};
  if (!session.once(`context ${project.root}`)) return {};
  return { context: `Where the last session in this project stopped:\n${saved.text}` };
}
