import { allGates } from "../../../gates/mod.ts";
import { loadConfig, settingOf } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import type { Project } from "../../model/project.ts";
import { findProject } from "../../project/find_project.ts";

/**
 * The project in which the person typed the command, and its config. That is as much their choice
 * as starting an agent there, so it is trusted. Mistakes in the config go to stderr.
 */
export async function here(): Promise<{ project: Project; config: Config }> {
  const project = findProject(Deno.cwd());
  const config = await loadConfig(project, allGates);
  for (const problem of config.problems) console.error(`gate: ignoring the config in ${problem}`);
  return { project, config };
}

/** A row for each built-in gate: its id, what `config` makes of it, and what it does. */
export async function builtInGateRows(config: Config): Promise<string[][]> {
  return [...Map.groupBy(await allGates(), ({ id }) => id).values()]
    .map(([gate]) => [gate.id, settingOf(gate, config)?.severity ?? "off", gate.description]);
}
