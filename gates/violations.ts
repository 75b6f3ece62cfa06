import { violationRecords } from "../lib/enforce/locations.ts";
import type { Gate } from "../lib/types.ts";

const denial: Gate<"before-tool", { maxDenials: number }> = {
  id: "violations",
  on: "before-tool",
  description: "Denies other work while a violation of the project's own gates stands",
  severity: "critical",
  options: { maxDenials: 5 },
  check(context) {
    if (context.event.tool.kind === "read" || !violationRecords(context).length) return [];
    return import("../lib/enforce/violations/before_tool.ts").then((m) => m.beforeTool(context));
  },
};

export const violations: Gate[] = [denial];
