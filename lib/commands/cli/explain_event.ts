import { gatesOn } from "../../../gates/mod.ts";
import { settingOf } from "../../config/load.ts";
import { contextFor, sessionOf, toolContexts } from "../../hooks/_context.ts";
import { applies } from "../../hooks/run_gates.ts";
import type { HookEvent } from "../../model/events.ts";
import type { Gate, HookContext } from "../../model/gates.ts";
import { describeFinding } from "../../text/findings.ts";
import { table } from "./table.ts";

/** What a hook would do. Of the gates only the guards are run, since they change nothing. */
export async function explainEvent(event?: HookEvent): Promise<string> {
  if (!event) return "gate has no opinion on this payload.";
  const call = { session: sessionOf(event), signal: AbortSignal.timeout(20_000) };
  const contexts = event.kind === "before-tool" || event.kind === "after-tool"
    ? await toolContexts(event, call)
    : [await contextFor(event, call)];
  const parts = await Promise.all((contexts as HookContext[]).map(explainContext));
  return parts.join("\n\n");
}

async function explainContext(context: HookContext): Promise<string> {
  const { event, project, config } = context;
  const tool = "tool" in event ? `: ${event.tool.name} (${event.tool.kind})` : "";
  const rows = [
    ["event", event.kind + tool],
    ["project", `${project.root}${project.trusted ? "" : " (not trusted: only the guards apply)"}`],
  ];
  const formats = project.trusted && config.format.when === "edit";
  if (formats && event.kind === "after-tool" && event.tool.kind === "edit") {
    const hint = "(see gate format --dry-run)";
    for (const { path } of event.tool.edits) rows.push(["format", `${path} ${hint}`]);
  }
  for (const gate of await gatesOn(event.kind, { changed: true })) {
    if (applies(gate, context)) rows.push([gate.id, await outlookOf(gate, context)]);
  }
  if (event.kind !== "stop" || !project.trusted) return table(rows, { indent: "" });
  const { explainProject } = await import("../_explain_project.ts");
  return `${table(rows, { indent: "" })}\n\n${await explainProject(project, config)}`;
}

async function outlookOf(gate: Gate, context: HookContext): Promise<string> {
  if (!gate.guard) return "would run";
  const findings = await gate.check({ ...context, ...settingOf(gate, context.config)! });
  const objections = findings.filter(({ message }) => message).map(describeFinding);
  return objections.length ? `would object: ${objections.join(" ")}` : "no objection";
}
