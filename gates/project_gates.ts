import {
  codeVersionsPath,
  hasGates,
  hasOwnCode,
  PROJECT_GATES,
  violationRecords,
} from "../lib/extensions/locations.ts";
import type { EventKind } from "../lib/model/events.ts";
import type { Gate } from "../lib/model/gates.ts";
import { exists } from "../lib/system/files.ts";

const codeChanges = () => import("../lib/extensions/code_changes.ts");
const atEnd = () => import("../lib/extensions/violations/at_end.ts");

function on<Kind extends EventKind>(event: Kind, check: Gate<Kind>["check"]): Gate<Kind> {
  const description = "Runs the project's own gates on each edit; violations block the stop";
  return { ...PROJECT_GATES, description, on: event, check };
}

const violations: Gate<"before-tool", { maxDenials: number }> = {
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

export const projectGates: Gate[] = [
  violations,
  on("prompt", async (context) => {
    if (hasOwnCode(context)) (await codeChanges()).rememberCode(context);
    return [];
  }),
  on("after-tool", (context) => {
    const { event: { tool }, project } = context;
    if (tool.kind === "read" || tool.kind === "unknown" || !hasGates(project.root)) return [];
    return import("../lib/extensions/violations/after_tool.ts").then((m) => m.afterTool(context));
  }),
  on("stop", async (context) => {
    const gated = hasGates(context.project.root) || violationRecords(context).length > 0;
    const watched = exists(codeVersionsPath(context));
    return [
      ...gated ? await (await atEnd()).atStop(context) : [],
      ...watched ? await (await codeChanges()).reportCodeChanges(context) : [],
    ];
  }),
  on("subagent-stop", async (context) => {
    return violationRecords(context).length ? (await atEnd()).atSubagentStop(context) : [];
  }),
  on("session-end", async (context) => {
    return violationRecords(context).length ? (await atEnd()).atSessionEnd(context) : [];
  }),
];
