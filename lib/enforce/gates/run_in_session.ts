import { join } from "@std/path";
import type { Config } from "../../project/config.ts";
import type { Scope } from "../../project/snapshot.ts";
import { appendRecord, readRecords } from "../../state/records.ts";
import { nameFor } from "../../system/hash.ts";
import { PROJECT_GATES } from "../locations.ts";
import { versionOf } from "../report_faults.ts";
import { settingOf } from "../run_gates.ts";
import { type Fault, findGates } from "./find_gates.ts";
import type { GateFinding } from "./read_result.ts";
import { faultsOf, runProjectGates } from "./run_project_gates.ts";

/** What it takes to run a project's gates for a session. */
export interface Site extends Scope {
  config: Config;
  signal: AbortSignal;
}

/** After this many, a gate is not waited for again until it is changed. */
const MAX_TIMEOUTS = 2;

/** Runs the gates on `files`: all, or those in the files `only`. `rootDir` can be a stand-in. */
export async function runInSession(
  { project: { root }, session, config, signal }: Site,
  files: string[],
  { only, rootDir = root }: { only?: string[]; rootDir?: string } = {},
): Promise<{ findings: GateFinding[]; faults: Fault[] }> {
  const setting = settingOf(PROJECT_GATES, config);
  if (!setting || !files.length) return { findings: [], faults: [] };
  const { gates, faults } = findGates(root, config);
  const timeouts = (path: string) => session.path("timeouts", nameFor(versionOf(join(root, path))));
  const { hanging = [], sound = [] } = Object.groupBy(
    gates.filter(({ path }) => only?.includes(path) ?? true),
    ({ path }) => readRecords(timeouts(path)).length < MAX_TIMEOUTS ? "sound" : "hanging",
  );
  const limits = { seconds: Number(setting.options.timeout), signal };
  const runs = await runProjectGates(
    sound,
    { rootDir, mode: "changed-only", files },
    config,
    limits,
  );
  for (const { path, timedOut } of runs) if (timedOut) appendRecord(timeouts(path), {});

  const blocks = setting.severity !== "warning";
  return {
    findings: runs.flatMap((run) => run.findings)
      .map((finding) => ({ ...finding, critical: finding.critical && blocks })),
    faults: [
      ...faults,
      ...faultsOf(runs),
      ...hanging.map(({ path }) => ({ path, reason: "it keeps running out of time" })),
    ],
  };
}
