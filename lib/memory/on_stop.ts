import type { HookContext } from "../model/gates.ts";
import { neverThrowing } from "./_never_throwing.ts";
import { Memories } from "./memories.ts";
import { saveContext } from "./project_context.ts";

/** Saves where the work stands, for the next session. */
export async function onStop(context: HookContext<"stop">): Promise<void> {
  await neverThrowing(saveContext(context, Memories.inHook(context).honcho).then(() => ({})));
}
