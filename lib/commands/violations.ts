import { bold } from "@std/fmt/colors";
import { describeGateFinding } from "../extensions/gates/findings.ts";
import { recheck } from "../extensions/violations/recheck.ts";
import { standingIn, type ViolationRecord } from "../extensions/violations/store.ts";
import { openSession } from "../state/session.ts";
import { UserError } from "../system/user_error.ts";
import { counted } from "../text/wording.ts";
import type { Command } from "./cli/command.ts";
import { here } from "./cli/here.ts";

export const command: Command = {
  usage: "[prune]",
  summary: "List the violations that stand in this project",
  details: "prune runs their gates again, and removes those that are no longer reported.",
  subcommands: ["prune"],
  flags: { json: { help: "Print them as JSON" } },
  async run(args, flags) {
    if (args.length && args.join(" ") !== "prune") {
      throw new UserError(`Unknown argument "${args.join(" ")}": expected "prune" or nothing`);
    }
    const { project, config } = await here();
    const stored = standingIn(project.root);
    let records = stored;
    if (args.length) {
      const session = openSession(undefined, project.root);
      const signal = new AbortController().signal;
      const { standing, notices } = await recheck({ project, config, session, signal }, stored);
      for (const { notice } of notices) if (notice) console.error(`gate: ${notice}`);
      records = standing;
      const length = entriesOf(stored).length - entriesOf(standing).length;
      if (!flags.json) console.log(`Removed ${counted(length, "stale violation")}.`);
    }
    console.log(flags.json ? JSON.stringify(entriesOf(records), null, 2) : listing(records));
  },
};

function entriesOf(records: ViolationRecord[]) {
  return records.flatMap(({ sessionId: session, violations }) =>
    violations.map(({ gate, file, line, rule, message, fix, indirect, subagent }) => (
      { session, subagent, gate, file, line, rule, message, fix, indirect }
    ))
  );
}

function listing(records: ViolationRecord[]): string {
  const sections = [...Map.groupBy(records, ({ sessionId }) => sessionId)].map(([id, group]) => [
    bold(id === undefined ? "Every session" : `Session ${id}`),
    ...group.flatMap(({ violations }) => violations).map((one) => `  ${describeGateFinding(one)}`),
  ]);
  return sections.map((lines) => lines.join("\n")).join("\n\n") || "No violations stand here.";
}
