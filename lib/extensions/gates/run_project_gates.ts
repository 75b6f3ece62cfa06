import { basename, join, resolve } from "@std/path";
import { settingOf } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import type { Scope } from "../../model/project.ts";
import { listFolder } from "../../system/files.ts";
import { messageOf } from "../../system/user_error.ts";
import { type Fields, fieldsOf } from "../../text/fields.ts";
import type { GateRequest, ModuleResult } from "../child/protocol.ts";
import { type ChildLimits, runInChild, runProgram } from "../child/run_in_child.ts";
import { type Fault, keepsHanging, readSettingsFile } from "../faults.ts";
import { codeFolders, PAW_CONFIG, PROJECT_GATES } from "../locations.ts";
import { type GateFinding, readResult } from "./findings.ts";

interface GateFile {
  /** Relative to the root. */
  path: string;
  /** Its file name without `.gate.…`. A module can give itself another id. */
  id: string;
  /** The command that runs it. Without one, gate loads it as a module. */
  runner?: string[];
}

interface GateResults {
  /** Before ignore files and directives. */
  findings: GateFinding[];
  faults: Fault[];
  /** The ids of the gates that were switched on, and that some of the files concerned. */
  ran: string[];
  /** A list for each gate, which is empty when any file may concern it. */
  appliesTo?: string[][];
}

/** What it takes to run a project's gates for a session. */
export interface GateScope extends Scope {
  config: Config;
  signal: AbortSignal;
}

const MODULE = /\.gate\.[cm]?[jt]s$/;
const LOOKS_LIKE_GATE = /\.gate\.\w+$/;

export function findGates(root: string, config: Config): { gates: GateFile[]; faults: Fault[] } {
  const { entries, faults } = readSettingsFile(root, PAW_CONFIG, pawRunners);
  const runners = [...Object.entries(config.runners), ...entries];
  const paths = codeFolders(root, "gates").flatMap((folder) =>
    listFolder(join(root, folder)).filter((entry) => !entry.isDirectory && entry.name[0] !== ".")
      .map(({ name }) => `${folder}/${name}`)
  );
  const gates = paths.flatMap((path): GateFile[] => {
    const id = basename(path).replace(/(\.gate)?\.\w+$/, "");
    const command = runners.find(([suffix]) => path.endsWith(suffix))?.[1].trim();
    // PAW's wrapper script does nothing but import the gate.
    const imported = command ? /^import$|gateWrapper/.test(command) : MODULE.test(path);
    if (imported) return [{ path, id }];
    if (command) return [{ path, id, runner: command.split(/\s+/) }];
    const suffix = path.match(LOOKS_LIKE_GATE)?.[0];
    if (suffix) faults.push({ path, reason: `"runners" in the config has no entry "${suffix}"` });
    return [];
  });
  return { gates, faults };
}

function pawRunners({ runners }: Fields): [string, string][] {
  return Object.entries(fieldsOf(runners)).map(([suffix, command]) => {
    if (typeof command !== "string") throw new Error(`expected a command for "${suffix}"`);
    return [suffix, command];
  });
}

/** Runs the gates on `files`: all, or those in the files `only`. `rootDir` can be a stand-in. */
export async function runInSession(
  scope: GateScope,
  files: string[],
  { only, rootDir = scope.project.root }: { only?: string[]; rootDir?: string } = {},
): Promise<GateResults> {
  const { project, config, signal } = scope;
  const setting = settingOf(PROJECT_GATES, config);
  if (!setting || !files.length) return { findings: [], faults: [], ran: [] };
  const { gates, faults } = findGates(project.root, config);
  const { hanging = [], sound = [] } = Object.groupBy(
    gates.filter(({ path }) => only?.includes(path) ?? true),
    ({ path }) => keepsHanging(scope, path) ? "hanging" : "sound",
  );
  const request = { rootDir, mode: "changed-only", files } as const;
  const seconds = Number(setting.options.timeout);
  const results = await runProjectGates(sound, request, config, { seconds, signal });
  const skipped = hanging.map(({ path }) => ({ path, reason: "it keeps running out of time" }));
  return { ...results, faults: [...faults, ...results.faults, ...skipped] };
}

/** Runs modules one after another in a child process, and other gates beside them. */
export async function runProjectGates(
  gates: GateFile[],
  request: GateRequest,
  config: Config,
  { seconds, signal }: Omit<ChildLimits, "cwd">,
): Promise<GateResults> {
  const limits = { cwd: request.rootDir, seconds, signal };
  const skip = Object.keys(config.gates).filter((id) => !config.gates[id].enabled);
  const modules = gates.filter(({ runner }) => !runner).map(({ path }) => path);
  const inChild = runInChild({ kind: "gate", request, skip }, modules, limits);
  const results = await Promise.all(gates.map(async ({ id, path, runner }) => {
    if (!runner) return (await inChild).get(path)!;
    if (skip.includes(id)) return {};
    return await throughRunner([...runner, join(request.rootDir, path)], request, limits);
  }));

  const all: GateResults = { findings: [], faults: [], ran: [] };
  for (const [index, { about = {}, value, error, timedOut }] of results.entries()) {
    const { path } = gates[index];
    const id = about.id ?? gates[index].id;
    if (error !== undefined && !skip.includes(id)) {
      all.faults.push({ path, reason: error, timedOut });
    }
    if (value === undefined) continue;
    try {
      const gate = { id, path, severity: about.severity, setSeverity: setSeverity(config, id) };
      all.findings = all.findings.concat(readResult(value, gate, request));
      all.ran.push(id);
    } catch (error) {
      all.faults.push({ path, reason: messageOf(error) });
    }
  }
  return { ...all, appliesTo: results.map(({ about }) => about?.appliesTo ?? []) };
}

/** The severity that the config gives a project's gate. There is nobody to ask after an edit. */
function setSeverity(config: Config, id: string): "critical" | "warning" | undefined {
  if (config.gates[PROJECT_GATES.id]?.severity === "warning") return "warning";
  const severity = config.gates[id]?.severity;
  return severity === "ask" ? "critical" : severity;
}

async function throughRunner(
  [program, ...args]: string[],
  { rootDir, mode, files }: GateRequest,
  limits: ChildLimits,
): Promise<ModuleResult> {
  const command = [program.includes("/") ? resolve(rootDir, program) : program, ...args];
  const input = { rootDir, mode, changedFiles: mode === "full" ? null : files };
  const { code, aborted, failure, answer } = await runProgram(command, input, limits);
  if (code || aborted) return failure;
  return answer ? { value: answer } : { error: "expected a result as JSON on stdout" };
}
