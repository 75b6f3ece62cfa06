import { join } from "@std/path";
import type { Config } from "../model/config.ts";
import type { Project } from "../model/project.ts";
import { listFolder } from "../system/files.ts";
import type { Fault } from "./faults.ts";
import { findGates } from "./gates/run_project_gates.ts";
import { codeFolders, PLUGIN_HOOKS } from "./locations.ts";
import { findPlugins } from "./run_plugins.ts";
import { findStopScripts } from "./run_stop_scripts.ts";

/** Rows for `--dry-run`: the project's own gates, plugins and stop scripts. None of them runs. */
export function explainProjectCode({ root }: Project, config: Config): string[][] {
  const { gates, faults } = findGates(root, config);
  const kindOf = (runner?: string[]) => runner ? `gate, run by ${runner.join(" ")}` : "gate";
  const rows = gates.map(({ path, runner }) => [path, kindOf(runner)]);
  return [...rows, ...faults.map(faultRow), ...explainHooks(root, config)];
}

/** Rows for the project's plugins and stop scripts. */
export function explainHooks(root: string, config: Config): string[][] {
  const { scripts, faults } = findStopScripts(root, config);
  return [
    ...Object.values(PLUGIN_HOOKS).flatMap((hook) => findPlugins(root, hook))
      .map((path) => [path, "plugin"]),
    ...strayPluginFolders(root).map(faultRow),
    ...scripts.map(({ script }) => [script, "stop script"]),
    ...faults.map(faultRow),
  ];
}

function strayPluginFolders(root: string): Fault[] {
  const hooks = Object.values(PLUGIN_HOOKS);
  const reason = `if it holds plugins, name it one of ${hooks.join(", ")}`;
  return codeFolders(root, "plugins").flatMap((folder) =>
    listFolder(join(root, folder))
      .filter(({ name, isDirectory }) => isDirectory && !hooks.includes(name))
      .map(({ name }) => ({ path: `${folder}/${name}`, reason }))
  );
}

function faultRow({ path, reason }: Fault): string[] {
  return [path, `cannot run: ${reason}`];
}
