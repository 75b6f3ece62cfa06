import { bold, green, red, yellow } from "@std/fmt/colors";
import { join, relative, resolve } from "@std/path";
import { settingOf } from "../config/load.ts";
import { runInChild } from "../extensions/child/run_in_child.ts";
import { explainHooks } from "../extensions/explain_enforcement.ts";
import { describeFault } from "../extensions/faults.ts";
import {
  describeGateFinding,
  gatedPaths,
  isCritical,
  isUngated,
  unignored,
} from "../extensions/gates/findings.ts";
import { findGates, runProjectGates } from "../extensions/gates/run_project_gates.ts";
import { scaffold } from "../extensions/gates/scaffold.ts";
import { PROJECT_GATES } from "../extensions/locations.ts";
import type { Config } from "../model/config.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { exists, filesBelow, isInside, linkStatOf, realPath, statOf } from "../system/files.ts";
import { gitFields } from "../system/git.ts";
import { UserError } from "../system/user_error.ts";
import { counted } from "../text/wording.ts";
import type { Command } from "./cli/command.ts";
import { builtInGateRows, here } from "./cli/here.ts";
import { table } from "./cli/table.ts";

/** A whole project takes longer than one edit, and no agent is waiting. */
const MIN_SECONDS = 120;
const UNHURRIED = new AbortController().signal;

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
  },
};

async function listing(root: string, config: Config): Promise<string> {
  const builtIn = await builtInGateRows(config);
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
  const modules = gates.filter(({ runner }) => !runner).map(({ path }) => path);
  const limits = { cwd: root, seconds: PROJECT_GATES.options.timeout, signal: UNHURRIED };
  const results = await runInChild({ kind: "describe" }, modules, limits);
  const rows = gates.map(({ path, id, runner }) => {
    const { about = {}, error } = results.get(path) ?? {};
    if (error !== undefined) return [id, "broken", path, error];
    const severity = isCritical(about.severity) ? "critical" : "warning";
    const setting = settingOf(PROJECT_GATES, config) &&
      settingOf({ id: about.id ?? id, severity }, config);
    const state = runner && setting && !config.gates[id]?.severity ? "on" : setting?.severity;
    return [about.id ?? id, state ?? "off", path, (runner ?? about.appliesTo ?? []).join(" ")];
  });
  return [...rows, ...faults.map(({ path, reason }) => ["", "broken", path, reason])];
}

/** Runs the project's own gates and prints all that they find. Returns the exit code. */
async function runGatesNow(project: Project, config: Config, args: string[], json: boolean) {
  const { root } = project;
  const { gates, faults } = findGates(root, config);
  if (!gates.length && !faults.length) {
    throw new UserError("This project has no gates of its own. To write one: gate gates new NAME");
  }
  const listed = await Promise.all((args.length ? args : [root]).map((a) => filesAt(project, a)));
  const files = [...new Set(listed.flat())].filter(await gatedPaths(project));
  const set = Number(config.gates[PROJECT_GATES.id]?.options?.timeout ?? 0);
  const request = { rootDir: root, mode: args.length ? "changed-only" : "full", files } as const;
  const limits = { seconds: Math.max(set, MIN_SECONDS), signal: UNHURRIED };
  const { ran, ...results } = await runProjectGates(gates, request, config, limits);
  faults.push(...results.faults);
  const findings = await unignored(project, results.findings);
  const critical = findings.filter((finding) => finding.critical);

  if (json) {
    const entries = findings.map(({ code: _, around: __, ...finding }) => finding);
    console.log(JSON.stringify({ ran, findings: entries, errors: faults }, null, 2));
  } else {
    for (const finding of findings) {
      const label = finding.critical ? red("critical") : yellow("warning ");
      console.log(`${label} ${describeGateFinding(finding)}`);
    }
    for (const fault of faults) console.log(`${red("broken  ")} ${describeFault(fault)}`);
    const summary = `${counted(ran.length, "gate")} ran: ${critical.length} critical, ` +
      counted(findings.length - critical.length, "warning") +
      (faults.length ? `, ${faults.length} could not run` : "");
    if (!ran.length && !faults.length) console.log("No gate applies to these files.");
    else console.log(critical.length || faults.length ? red(summary) : green(summary));
  }
  return critical.length ? 1 : faults.length ? 2 : 0;
}

/** The root-relative files that an argument names. In a folder, those that git does not ignore. */
async function filesAt({ root, gitFolder }: Project, argument: string): Promise<string[]> {
  const path = realPath(resolve(argument));
  const stat = statOf(path);
  if (!stat) throw new UserError(`Cannot check "${argument}": there is no such file`);
  if (!isInside(root, path)) {
    throw new UserError(`Cannot check "${argument}": it is not in ${root}`);
  }
  if (stat.isFile && stat.size > MAX_FILE_BYTES) {
    throw new UserError(`Cannot check "${argument}": it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  }
  if (!stat.isDirectory) return [relative(root, path)];
  if (gitFolder) return (await knownToGit(path)).map((file) => relative(root, file));
  return filesBelow(path, isUngated).map((file) => relative(root, join(path, file)));
}

async function knownToGit(folder: string): Promise<string[]> {
  const names = await gitFields(folder, ["ls-files", "-z", "-co", "--exclude-standard"]);
  const paths = names.map((name) => join(folder, name));
  const isSubmodule = (path: string) => linkStatOf(path)?.isDirectory && exists(join(path, ".git"));
  return (await Promise.all(paths.map((p) => isSubmodule(p) ? knownToGit(p) : [p]))).flat();
}
