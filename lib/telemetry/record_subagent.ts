import type { HookContext } from "../types.ts";

export function recordSubagent(_context: HookContext<"subagent-stop">): Promise<void> {
  return Promise.resolve();
}
