import { bold } from "@std/fmt/colors";
import { agentStatuses } from "../agents/setup/inspect.ts";
import { exitForced, verificationSwitchedOff } from "../config/switches.ts";
import { explainViolations } from "../extensions/explain_enforcement.ts";
import { pendingForceExit } from "../state/force_exit.ts";
import type { Command } from "./cli/command.ts";
import { here } from "./cli/here.ts";
import { localTime, logLines, newestEntries } from "./cli/log_lines.ts";
import { table } from "./cli/table.ts";

export const command: Command = {
  summary: "Show the last stop, standing violations and recent activity here",
  async run() {
    const { project } = await here();
    const { root } = project;
    const [stop] = newestEntries(1, (entry) => entry.project === root && entry.type === "stop");
    const grant = pendingForceExit(root);
    const switched = verificationSwitchedOff() ?? exitForced();
    const agents = agentStatuses(root);
    const [violations, ...more] = explainViolations(project);
    const rows = [
      ["Project", root],
      ["Last stop", stop ? `${localTime(Date.parse(stop.time))}, ${stop.message}` : "none"],
      ...grant ? [["Force exit", `until ${localTime(grant.expires)}: ${grant.reason}`]] : [],
      ...switched ? [["Stop gate", `off for an agent started from this shell: ${switched}`]] : [],
      ["Violations", violations ?? "none"],
      ...more.map((line) => ["", line]),
      ...agents.map(({ title, status }) => [title, status]),
      ...agents.length ? [] : [["Agents", "none is registered: run gate install"]],
    ];
    console.log(table(rows.map(([name, value]) => [bold(name), value]), { indent: "" }));
    const recent = newestEntries(10, (entry) => entry.project === root);
    if (recent.length) console.log(`\n${bold("Recent")}\n${logLines(recent, { indent: "  " })}`);
    return 0;
  },
};
