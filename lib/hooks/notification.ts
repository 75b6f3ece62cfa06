import type { Decision, HookEvent } from "../model/events.ts";
import { type Call, contextFor } from "./_context.ts";
import { judge } from "./_judge.ts";
import { notifyPerson } from "./_notify_person.ts";

export async function notification(
  event: HookEvent<"notification">,
  call: Call,
): Promise<Decision> {
  const context = await contextFor(event, call);
  await notifyPerson(context, event.message || "The agent needs your attention");
  return { notice: (await judge(context)).notice };
}
