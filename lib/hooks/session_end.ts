import type { Decision, HookEvent } from "../model/events.ts";
import { endAhead } from "./_background.ts";
import { type Call, contextFor } from "./_context.ts";
import { combine, judge } from "./_judge.ts";
import { sessionProjects } from "./_snapshots.ts";

/** Nothing can be blocked and the model is gone, so all that is found goes to the person. */
export async function sessionEnd(event: HookEvent<"session-end">, call: Call): Promise<Decision> {
  for (const project of sessionProjects(call.session, event.cwd)) {
    await endAhead({ ...call, project });
  }
  const { block, context, notice } = await judge(await contextFor(event, call));
  return combine({ notice: block }, { notice: context }, { notice });
}
