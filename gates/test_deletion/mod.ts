import type { FileEdit } from "../../lib/model/events.ts";
import type { Gate } from "../../lib/model/gates.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";

export const testDeletion: Gate<"before-tool"> = {
  id: "test-deletion",
  on: "before-tool",
  description: "Denies removing or emptying a tracked test",
  severity: "critical",
  guard: true,
  check(context) {
    const { tool } = context.event;
    const suspect = tool.kind === "shell" && mayMatter(tool.command) ||
      tool.kind === "edit" && tool.edits.some(mayLeaveNothing);
    if (!suspect) return [];
    return import("./judge.ts").then((m) => m.judgeTestDeletion(context));
  },
};

function mayLeaveNothing({ deleted, movedFrom, content, replacements }: FileEdit): boolean {
  return !!deleted || !!movedFrom || (content ?? replacements?.at(-1)?.to)?.trim() === "";
}
