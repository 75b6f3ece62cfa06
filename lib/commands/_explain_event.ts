import type { HookEvent } from "../types.ts";

export function explainEvent(event?: HookEvent): Promise<string> {
  return Promise.resolve(event?.kind ?? "");
}
