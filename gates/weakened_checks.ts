import type { Finding, Gate } from "../lib/model/gates.ts";
import { listed } from "../lib/text/wording.ts";

export const weakenedChecks: Gate<"stop"> = {
  id: "weakened-checks",
  on: "stop",
  description: "Asks once about tests removed or skipped, checks changed and suppressions added",
  severity: "critical",
  async check(context) {
    const { weakenings, adjustments } = await context.verification();
    // Lines shift as the agent works on, so findings that differ only in that are counted instead.
    const alike = Map.groupBy(weakenings, (line) => line.replace(/:\d+:/, ":"));
    const turn = `${context.project.root} ${context.turn.tools[0]?.at}`;
    const asked: string[] = [];
    const answered: string[] = [];
    for (const [key, lines] of alike) {
      const isNew = lines.map((_, nth) => context.session.once(`weakened ${turn} ${nth} ${key}`));
      (isNew.includes(true) ? asked : answered).push(...lines);
    }
    const findings: Finding[] = [];
    if (asked.length) {
      const message = `This turn weakened the checks:\n${bullets(asked)}\n` +
        "Undo that or, if it is right, say why in your answer. The person is shown what remains.";
      findings.push({ message, summary: `weakened checks: ${listed(asked, 10, "; ")}` });
    }
    if (answered.length) {
      findings.push({ notice: `this turn weakened the checks:\n${bullets(answered)}` });
    }
    if (adjustments.length) {
      findings.push({ notice: `this turn changed ${listed(adjustments)}.` });
    }
    return findings;
  },
};

function bullets(lines: string[]): string {
  return listed(lines.map((line) => `- ${line}`), 10, "\n");
}
