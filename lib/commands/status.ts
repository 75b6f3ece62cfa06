import { bold } from "@std/fmt/colors";
import { agentStatuses } from "../agents/setup/inspect.ts";
import { labelOf } from "../checks/label.ts";
import { readUnverified } from "../checks/unverified.ts";
import { exitForced, verificationSwitchedOff } from "../config/switches.ts";
import { describeGateFinding } from "../extensions/gates/findings.ts";
import { standingIn } from "../extensions/violations/store.ts";
import type { FollowUpOrder } from "../hooks/_follow_up.ts";
import type { Project } from "../model/project.ts";
import { pendingForceExit } from "../state/force_exit.ts";
import { isJobRunning, orderOf } from "../state/jobs.ts";
import { listed } from "../text/wording.ts";
import type { Command } from "./cli/command.ts";
import { here } from "./cli/here.ts";
import { localTime, logLines, newestEntries } from "./cli/log_lines.ts";
import { table } from "./cli/table.ts";

const MAX_VIOLATIONS = 10;

export const command: Command = {
  summary: "Show the last stop, standing violations and recent activity here",
  async run() {
    const { project } = await here();
    const { root } = project;
    const [stop] = newestEntries(1, (entry) => entry.project === root && entry.type === "stop");
    const grant = pendingForceExit(root);
    const switched = verificationSwitchedOff() ?? exitForced();
    const agents = agentStatuses(root);
    const violations = standingIn(root).flatMap((record) => record.violations);
    const [first = "none", ...rest] = violations.slice(0, MAX_VIOLATIONS).map(describeGateFinding);
    const hidden = violations.length - MAX_VIOLATIONS;
    if (hidden > 0) rest.push(`and ${hidden} more: see gate violations`);
    const rows = [
      ["Project", root],
      ["Last stop", stop ? `${localTime(Date.parse(stop.time))}, ${stop.message}` : "none"],
      ...await backgroundRows(project),
      ...grant ? [["Force exit", `until ${localTime(grant.expires)}: ${grant.reason}`]] : [],
      ...switched ? [["Stop gate", `off for an agent started from this shell: ${switched}`]] : [],
      ["Violations", first],
      ...rest.map((line) => ["", line]),
      ...agents.map(({ title, status }) => [title, status]),
      ...agents.length ? [] : [["Agents", "none is registered: run gate install"]],
    ];
    console.log(table(rows.map(([name, value]) => [bold(name), value]), { indent: "" }));
    const recent = newestEntries(10, (entry) => entry.project === root);
    if (recent.length) console.log(`\n${bold("Recent")}\n${logLines(recent, { indent: "  " })}`);
  },
};

async function backgroundRows(project: Project): Promise<string[][]> {
  const { root } = project;
  const follows = await isJobRunning(root, "follow-up");
  const checks = orderOf<FollowUpOrder>(root, "follow-up")?.checks.map(labelOf) ?? [];
  const unverified = readUnverified(project);
  const state = unverified?.attempts ? "did not come to their end" : "failed";
  return [
    ...await isJobRunning(root, "ahead")
      ? [["Running", "checks of the latest edits, ahead of the stop"]]
      : [],
    ...follows ? [["Running", `the rest of ${listed(checks)}, after the last stop`]] : [],
    ...unverified && !follows ? [["Owed", `the checks that followed the last stop ${state}`]] : [],
  ];
}
