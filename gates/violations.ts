import { violationRecords } from "../lib/extensions/locations.ts";
import type { Gate } from "../lib/model/gates.ts";

const denial: Gate<"before-tool", { maxDenials: number }> = {
  id: "violations",
  on: "before-tool",
  description: "Denies other work while a violation of the project's own gates stands",
  severity: "critical",
  options: { maxDenials: 5 },
  check(context) {
    if (context.event.tool.kind === "read" || !violationRecords(context).length) return [];
    return import("../lib/extensions/violations/before_tool.ts").then((m) => m.beforeTool(context));
  },
};

export const violations: Gate[] = [denial];
