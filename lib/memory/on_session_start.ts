import type { Decision, HookContext } from "../types.ts";

export function onSessionStart(_context: HookContext<"session-start">): Promise<Decision> {
  return Promise.resolve({});
}
