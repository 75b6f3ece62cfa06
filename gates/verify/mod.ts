import { configEntry, keyOf, labelOf, listChecks, wholeOf } from "../../lib/checks/label.ts";
import { PROJECT_CONFIG } from "../../lib/config/load.ts";
import type { Check, CheckResult, Gap } from "../../lib/model/checks.ts";
import type { Finding, Gate } from "../../lib/model/gates.ts";
import { claim, projectStatePath } from "../../lib/state/records.ts";
import { listed } from "../../lib/text/wording.ts";

export const verify: Gate<"stop"> = {
  id: "verify",
  on: "stop",
  description: "Blocks a stop while the project's tests, lint or type check fail",
  severity: "critical",
  async check(context) {
    const { checks, results, gaps } = await context.verification();
    const sound = results.every(({ status }) => status === "passed" || status === "skipped");
    const failures = sound ? [] : (await import("./report.ts")).reportFailures(results, context);
    return [
      ...failures,
      ...introduction(context.project.root, checks, results),
      ...skips(results),
      ...leftOut(results),
      ...doubts(results, gaps),
    ];
  },
};

/** Tells the person, once for each project, what gate found there. */
function introduction(root: string, checks: Check[], results: CheckResult[]): Finding[] {
  const firstTime = (topic: string) => claim(projectStatePath(root, "told", topic));
  // A check of the lock file alone says nothing about the code.
  if (checks.every(({ detected, paths, kind }) => detected && paths && kind === "other")) {
    const notice = "found no checks here, so stops are not verified. gate init can add some.";
    return [{ notice, once: `no checks in ${root}` }];
  }
  const ran = results.filter(({ check, status }) => check.detected && status !== "skipped");
  if (!ran.length || !firstTime("checks")) return [];
  const commands = [...new Set(ran.map(({ check }) => `\`${wholeOf(check).run}\``))];
  return [{
    notice: `this project is checked with ${listed(commands, 6)}. To change that, run gate init.`,
  }];
}

/** A skip that the person did not configure must not look like a pass. */
function skips(results: CheckResult[]): Finding[] {
  const skipped = results.filter(({ check, status, isEnded }) =>
    status === "skipped" && !isEnded && !check.paths && !check.leftOut
  );
  return [...Map.groupBy(skipped, ({ note }) => note)].map(([note, group]) => (
    { notice: `skipped ${listChecks(group.map(({ check }) => check))}: ${note}.` }
  ));
}

function leftOut(results: CheckResult[]): Finding[] {
  return results.filter(({ check }) => check.leftOut).map(({ check, note }) => ({
    notice: `${labelOf(check)} (\`${check.run}\`) was left out, because ${note}. ` +
      `To run it, put ${configEntry(check, check.run)} in ${PROJECT_CONFIG}`,
    once: `left out ${keyOf(check)}`,
  }));
}

/** What keeps a stop that went through from meaning as much as it seems to. */
function doubts(results: CheckResult[], gaps: Gap[]): Finding[] {
  return [
    ...results.filter(({ flaky }) => flaky).map(({ check }) => ({
      notice: `${labelOf(check)} (\`${
        wholeOf(check).run
      }\`) failed and then passed on the same content, so it is flaky.`,
    })),
    ...gaps.map(({ text, isLasting }) => ({ notice: text, once: isLasting ? text : undefined })),
  ];
}
