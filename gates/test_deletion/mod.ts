import type { FileEdit } from "../../lib/model/events.ts";
import type { Finding, Gate, HookContext } from "../../lib/model/gates.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";
import { exists } from "../../lib/system/files.ts";

export const testDeletion: Gate<"before-tool"> = {
  id: "test-deletion",
  on: "before-tool",
  description: "Denies removing or emptying a tracked test whose subject stays",
  severity: "critical",
  guard: true,
  check(context) {
    const { tool } = context.event;
    const suspect = tool.kind === "shell" && mayMatter(tool.command) ||
      tool.kind === "edit" && tool.edits.some(mayLeaveNothing);
    return suspect ? judgeEffects(context) : [];
  },
};

/** The judge needs the catalogue, which a command that changes no file need not wait for. */
async function judgeEffects(context: HookContext<"before-tool">): Promise<Finding[]> {
  const effects = await (await import("../../lib/shell/effects_of.ts")).effectsOf(context.event);
  if (effects.every(({ kind, path }) => kind === "touch" || kind === "write" && !exists(path))) {
    return [];
  }
  return await (await import("./judge.ts")).judgeTestDeletion(effects, context);
}

function mayLeaveNothing({ deleted, movedFrom, content, replacements }: FileEdit): boolean {
  return !!deleted || !!movedFrom || (content ?? replacements?.at(-1)?.to)?.trim() === "";
}
