import type { Decision, HookContext } from "../types.ts";

export function onPrompt(_context: HookContext<"prompt">): Promise<Decision> {
  return Promise.resolve({});
}
