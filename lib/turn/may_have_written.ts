import type { ToolUse } from "../model/turn.ts";

/** Whether any of these tool calls can have changed a file. */
export async function mayHaveWritten(tools: ToolUse[]): Promise<boolean> {
  const suspects = tools.filter(({ kind }) => kind !== "read");
  if (!suspects.length) return false;
  if (suspects.some(({ kind, cut }) => kind !== "shell" || cut)) return true;
  const { onlyReads } = await import("../shell/only_reads.ts");
  return ![...new Set(suspects.map(({ command }) => command ?? ""))].every((c) => onlyReads(c));
}
