import { pinnedConfig } from "../../config/load.ts";
import type { Finding } from "../../model/gates.ts";
import { findProject } from "../../project/find_project.ts";
import { gatesStamp } from "../code_changes.ts";
import { reportFaults } from "../faults.ts";
import { gatedPaths, unignored } from "../gates/findings.ts";
import { matchFindings, without } from "../gates/match_findings.ts";
import { type GateScope, runInSession } from "../gates/run_project_gates.ts";
import { updateViolations, type ViolationRecord } from "./store.ts";

interface Rechecked {
  /** The records that still hold a violation, with lines as they are now. */
  standing: ViolationRecord[];
  notices: Finding[];
}

/**
 * Runs the gates behind stored violations again and drops what they no longer report, so it does
 * not matter who changed what. It never adds one: a new finding may be someone else's.
 */
export async function recheck(scope: GateScope, records: ViolationRecord[]): Promise<Rechecked> {
  const results = await Promise.all(
    [...Map.groupBy(records, ({ root }) => root)].map(([root, group]) => {
      if (root === scope.project.root) return recheckIn(scope, group);
      const project = findProject(root, scope.session.launchFolder);
      const config = pinnedConfig({ ...scope, project });
      if (project.trusted && project.root === root && config) {
        return recheckIn({ ...scope, project, config }, group);
      }
      for (const record of group) updateViolations(record, []);
      return { standing: [], notices: [] };
    }),
  );
  return {
    standing: results.flatMap(({ standing }) => standing),
    notices: results.flatMap(({ notices }) => notices),
  };
}

async function recheckIn(scope: GateScope, records: ViolationRecord[]): Promise<Rechecked> {
  const { project } = scope;
  const files = [...new Set(records.flatMap(({ file, suspects = [] }) => [file, ...suspects]))]
    .filter(await gatedPaths(project));
  const only = records.flatMap(({ violations }) => violations.map(({ source }) => source));
  const { findings, faults } = await runInSession(scope, files, { only });
  const critical = Map.groupBy(findings.filter((found) => found.critical), ({ file }) => file);
  const notices = reportFaults(scope, faults);
  const stamp = gatesStamp(project.root);

  const standing: ViolationRecord[] = [];
  for (const record of records) {
    const places = new Set(record.violations.map(({ file }) => file));
    const present = without([...places].flatMap((file) => critical.get(file) ?? []), record.old);
    const remaining = [...matchFindings(await unignored(project, present), record.violations)]
      .map(([found, violation]) => ({ ...violation, ...found }));
    if (remaining.length < record.violations.length && record.stamp && record.stamp !== stamp) {
      notices.push({
        notice: `violations in ${record.file} were lifted after the project's gates or ignore ` +
          "files changed.",
      });
    }
    const updated = updateViolations(record, remaining);
    if (remaining.length) standing.push(updated);
  }
  return { standing, notices };
}
