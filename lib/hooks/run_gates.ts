import { abortable } from "@std/async/abortable";
import { settingOf } from "../config/load.ts";
import { inPlanRun } from "../config/switches.ts";
import type { Finding, Gate, HookContext, Judged } from "../model/gates.ts";
import { log } from "../state/log.ts";
import { messageOf } from "../system/user_error.ts";

export function applies(gate: Gate, { project, config }: HookContext): boolean {
  if (!project.trusted && !gate.guard || gate.reminder && inPlanRun()) return false;
  return settingOf(gate, config) !== undefined;
}

/** Runs the gates that apply, in order. One that breaks or runs out of time blocks nothing. */
export async function runGates(gates: readonly Gate[], context: HookContext): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const gate of gates.filter((gate) => applies(gate, context))) {
    const { severity, options } = settingOf(gate, context.config)!;
    try {
      const work = gate.check({ ...context, options });
      const found = Array.isArray(work) ? work : await withinDeadline(work, context.signal);
      const kept = (await withoutIgnored(gate, found, context)).flatMap((f) => fresh(f, context))
        .map((f): Judged => ({ ...f, gate: gate.id, severity: f.warning ? "warning" : severity }));
      logFindings(gate, kept, context);
      judged.push(...kept);
    } catch (error) {
      judged.push(...reportBroken(gate, error, context));
    }
  }
  return judged;
}

/** A gate gets a moment past the deadline to end its processes and say what did not finish. */
function withinDeadline<T>(work: Promise<T>, deadline: AbortSignal): Promise<T> {
  const overdue = new AbortController();
  const giveUp = () => setTimeout(() => overdue.abort(new Error("it ran out of time")), 2000);
  if (deadline.aborted) giveUp();
  else deadline.addEventListener("abort", giveUp);
  return abortable(work, overdue.signal);
}

async function withoutIgnored(gate: Gate, findings: Finding[], { project }: HookContext) {
  if (!findings.some(({ file }) => file)) return findings;
  const { dropIgnored } = await import("../config/drop_ignored.ts");
  return await dropIgnored(project, gate.id, findings);
}

function fresh(finding: Finding, { session }: HookContext): Finding[] {
  if (!finding.once || session.once(finding.once)) return [finding];
  return finding.afterwards ? [{ notice: finding.afterwards }] : [];
}

function logFindings(gate: Gate, findings: Judged[], { event, project, session }: HookContext) {
  const [first, ...more] = findings.filter(({ message }) => message);
  if (!first) return;
  const where = first.file ? `${first.file}: ` : "";
  const rest = more.length ? ` (and ${more.length} more)` : "";
  const message = `${gate.id}: ${where}${first.summary ?? first.message}${rest}`;
  const denied = event.kind === "before-tool" && findings.some((f) => f.severity !== "warning");
  const type = denied ? { type: "denied", gate: gate.id } as const : { type: "gate" } as const;
  log({ ...type, message, project: project.root, session: session.id });
}

function reportBroken(gate: Gate, error: unknown, context: HookContext): Judged[] {
  const { event, project, session } = context;
  const trace = error instanceof Error && error.stack || messageOf(error);
  log({
    type: "error",
    message: `${gate.id}: ${trace}`,
    project: project.root,
    session: session.id,
  });
  if (event.kind !== "stop" && !session.once(`broken ${gate.id}`)) return [];
  const notice = `${gate.id} could not run, so it checked nothing: ${messageOf(error)}`;
  return [{ gate: gate.id, severity: "warning", notice, broken: true }];
}
