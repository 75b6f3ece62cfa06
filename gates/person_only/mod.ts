import type { Gate } from "../../lib/model/gates.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";
import { mayConcernGate } from "./may_concern_gate.ts";

export const personOnly: Gate<"before-tool"> = {
  id: "person-only",
  on: "before-tool",
  description: "Keeps the agent from bypassing gate or switching it off",
  severity: "critical",
  guard: true,
  absolute: true,
  check(context) {
    const { tool } = context.event;
    const suspect = tool.kind === "shell" && mayMatter(tool.command) ||
      tool.kind === "edit" && tool.edits.some(mayConcernGate);
    if (!suspect) return [];
    return import("./judge.ts").then((m) => m.judgePersonOnly(context));
  },
};
