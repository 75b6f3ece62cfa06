import type { HookContext } from "../types.ts";

export function onStop(_context: HookContext<"stop">): Promise<void> {
  return Promise.resolve();
}
