import { bold } from "@std/fmt/colors";
import { join } from "@std/path";
import { allGates } from "../../gates/mod.ts";
import { settingOf } from "../config/load.ts";
import { runInChild } from "../extensions/child/run_in_child.ts";
import { explainHooks } from "../extensions/explain_enforcement.ts";
import { findGates } from "../extensions/gates/find_gates.ts";
import { isCritical } from "../extensions/gates/read_result.ts";
import { scaffold } from "../extensions/gates/scaffold.ts";
import { PROJECT_GATES } from "../extensions/locations.ts";
import type { Config } from "../model/config.ts";
import { UserError } from "../system/user_error.ts";
import type { Command } from "./_command.ts";
import { here } from "./_here.ts";
import { runGatesNow } from "./_run_gates_now.ts";
import { table } from "./_table.ts";

export const command: Command = {
  usage: "[run [FILE…] | new NAME]",
  summary: "List the gates, run the project's own, or write a new one",
  details: "run checks the given files and folders, or else the whole project. It exits 0 when " +
    "nothing is critical, 1 when something is, and 2 when a gate could not run or there is none.",
  subcommands: ["run", "new"],
  flags: { json: { help: "With run: print the result as JSON" } },
  async run([action = "list", ...args], flags) {
    const { project, config } = await here();
    if (action === "run") return await runGatesNow(project, config, args, !!flags.json);
    if (action === "new" && args.length === 1) {
      console.log(`Wrote ${scaffold(project.root, args[0])}. Try it with: gate gates run`);
    } else if (action === "list" && !args.length) console.log(await listing(project.root, config));
    else throw new UserError(`Expected: gate gates ${command.usage}`);
    return 0;
  },
};

async function listing(root: string, config: Config): Promise<string> {
  const builtIn = [...Map.groupBy(await allGates(), ({ id }) => id).values()]
    .map(([gate]) => [gate.id, settingOf(gate, config)?.severity ?? "off", gate.description]);
  const own = await ownGates(root, config);
  const hooks = explainHooks(root, config);
  return [
    `${bold("Built in")}\n${table(builtIn)}`,
    `${bold("This project's")}\n${table(own) || "  None. To write one: gate gates new NAME"}`,
    ...hooks.length ? [`${bold("Plugins and stop scripts")}\n${table(hooks)}`] : [],
  ].join("\n\n");
}

async function ownGates(root: string, config: Config): Promise<string[][]> {
  const { gates, faults } = findGates(root, config);
  const outcomes = await runInChild(
    { kind: "describe" },
    gates.filter(({ runner }) => !runner).map(({ path }) => join(root, path)),
    { cwd: root, seconds: PROJECT_GATES.options.timeout, signal: new AbortController().signal },
  );
  const rows = gates.map(({ path, id, runner }) => {
    const { about = {}, error } = outcomes.get(join(root, path)) ?? {};
    if (error !== undefined) return [id, "broken", path, error];
    const severity = isCritical(about.severity) ? "critical" : "warning";
    const setting = settingOf(PROJECT_GATES, config) &&
      settingOf({ id: about.id ?? id, severity }, config);
    const state = runner && setting && !config.gates[id]?.severity ? "on" : setting?.severity;
    return [about.id ?? id, state ?? "off", path, (runner ?? about.appliesTo ?? []).join(" ")];
  });
  return [...rows, ...faults.map(({ path, reason }) => ["", "broken", path, reason])];
}
