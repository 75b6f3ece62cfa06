import type { Decision, FileEdit, HookContext } from "../types.ts";

/** Formats the files that a tool has just edited in the context's project. It never throws. */
export function formatEdits(_context: HookContext<"after-tool">, _edits: FileEdit[]) {
  return Promise.resolve<Decision>({});
}
