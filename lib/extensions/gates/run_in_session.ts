import { settingOf } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import type { Scope } from "../../model/project.ts";
import { type Fault, keepsHanging } from "../faults.ts";
import { PROJECT_GATES } from "../locations.ts";
import { findGates } from "./find_gates.ts";
import type { GateFinding } from "./read_result.ts";
import { faultsOf, runProjectGates } from "./run_project_gates.ts";

/** What it takes to run a project's gates for a session. */
export interface Site extends Scope {
  config: Config;
  signal: AbortSignal;
}

/** Runs the gates on `files`: all, or those in the files `only`. `rootDir` can be a stand-in. */
export async function runInSession(
  site: Site,
  files: string[],
  { only, rootDir = site.project.root }: { only?: string[]; rootDir?: string } = {},
): Promise<{ findings: GateFinding[]; faults: Fault[]; appliesTo?: string[][] }> {
  const { project, config, signal } = site;
  const setting = settingOf(PROJECT_GATES, config);
  if (!setting || !files.length) return { findings: [], faults: [] };
  const { gates, faults } = findGates(project.root, config);
  const { hanging = [], sound = [] } = Object.groupBy(
    gates.filter(({ path }) => only?.includes(path) ?? true),
    ({ path }) => keepsHanging(site, path) ? "hanging" : "sound",
  );
  const request = { rootDir, mode: "changed-only", files } as const;
  const seconds = Number(setting.options.timeout);
  const runs = await runProjectGates(sound, request, config, { seconds, signal });
  return {
    findings: runs.flatMap((run) => run.findings),
    appliesTo: runs.map((run) => run.appliesTo),
    faults: [
      ...faults,
      ...faultsOf(runs),
      ...hanging.map(({ path }) => ({ path, reason: "it keeps running out of time" })),
    ],
  };
}
