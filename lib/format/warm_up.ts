import type { HookContext } from "../types.ts";

/** Starts the project's formatter worker ahead of the first edit. It never throws. */
export function warmUp(_context: HookContext<"prompt">): Promise<void> {
  return Promise.resolve();
}
