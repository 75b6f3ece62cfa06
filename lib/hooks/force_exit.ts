import type { Decision, HookEvent } from "../model/events.ts";
import { findProject } from "../project/find_project.ts";
import { grantForceExit } from "../state/force_exit.ts";
import type { Call } from "./_context.ts";

/** The prompt is dropped: it is meant for gate, and the model has nothing to do with it. */
export function forceExit(event: HookEvent<"force-exit">, { session }: Call): Decision {
  const { root } = findProject(session.launchFolder);
  const granted = grantForceExit(root, event.reason || "no reason given", session);
  return { block: `gate: force exit granted. ${granted} Send a prompt to carry on.` };
}
