import { parse } from "@std/jsonc";
import { basename, join, resolve } from "@std/path";
import { settingOf } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import type { Scope } from "../../model/project.ts";
import { listFolder, readText } from "../../system/files.ts";
import { messageOf } from "../../system/user_error.ts";
import type { GateRequest, Outcome } from "../child/protocol.ts";
import { type Limits, runInChild, runProgram } from "../child/run_in_child.ts";
import { type Fault, keepsHanging } from "../faults.ts";
import { codeFolders, PAW_CONFIG, PROJECT_GATES } from "../locations.ts";
import { type GateFinding, readResult } from "./findings.ts";

interface GateRun extends GateFile {
  /** False when it is switched off, or none of the files concerns it. */
  ran: boolean;
  /** Empty when any file may concern it. */
  appliesTo: string[];
  /** Before ignore files and directives. */
  findings: GateFinding[];
  error?: string;
  timedOut?: boolean;
}

/** Runs modules one after another in a child process, and other gates beside them. */
export async function runProjectGates(
  gates: GateFile[],
  request: GateRequest,
  config: Config,
  { seconds, signal }: Omit<Limits, "cwd">,
): Promise<GateRun[]> {
  const limits = { cwd: request.rootDir, seconds, signal };
  const skip = Object.keys(config.gates).filter((id) => !config.gates[id].enabled);
  const absolute = ({ path }: GateFile) => join(request.rootDir, path);
  const modules = gates.filter(({ runner }) => !runner).map(absolute);
  const inChild = runInChild({ kind: "gate", request, skip }, modules, limits);

  return await Promise.all(gates.map(async (gate): Promise<GateRun> => {
    const { about, value, error, timedOut } = !gate.runner
      ? (await inChild).get(absolute(gate))!
      : skip.includes(gate.id)
      ? {}
      : await throughRunner([...gate.runner, absolute(gate)], request, limits);
    const id = about?.id ?? gate.id;
    const run = { ...gate, id, appliesTo: about?.appliesTo ?? [], ran: false, findings: [] };
    if (value === undefined) return skip.includes(id) ? run : { ...run, error, timedOut };
    try {
      const judged = { ...run, severity: about?.severity, setSeverity: setSeverity(config, id) };
      return { ...run, ran: true, findings: readResult(value, judged, request) };
    } catch (error) {
      return { ...run, error: messageOf(error) };
    }
  }));
}

/** The severity that the config gives a project's gate. There is nobody to ask after an edit. */
function setSeverity(config: Config, id: string): "critical" | "warning" | undefined {
  if (config.gates[PROJECT_GATES.id]?.severity === "warning") return "warning";
  const severity = config.gates[id]?.severity;
  return severity === "ask" ? "critical" : severity;
}

export function faultsOf(runs: GateRun[]): Fault[] {
  return runs.flatMap(({ path, error, timedOut }) =>
    error === undefined ? [] : { path, reason: error, timedOut }
  );
}

async function throughRunner(
  [program, ...args]: string[],
  { rootDir, mode, files }: GateRequest,
  limits: Limits,
): Promise<Outcome> {
  const command = [program.includes("/") ? resolve(rootDir, program) : program, ...args];
  const input = { rootDir, mode, changedFiles: mode === "full" ? null : files };
  const { code, aborted, failure, answer } = await runProgram(command, input, limits);
  if (code || aborted) return failure;
  return answer ? { value: answer } : { error: "expected a result as JSON on stdout" };
}

export interface GateFile {
  /** Relative to the root. */
  path: string;
  /** Its file name without `.gate.…`. A module can give itself another id. */
  id: string;
  /** The command that runs it. Without one, gate loads it as a module. */
  runner?: string[];
}

const MODULE = /\.gate\.[cm]?[jt]s$/;
const LOOKS_LIKE_GATE = /\.gate\.\w+$/;

export function findGates(root: string, config: Config): { gates: GateFile[]; faults: Fault[] } {
  const faults: Fault[] = [];
  const runners = Object.entries(config.runners);
  try {
    runners.push(...runnersIn(readText(join(root, PAW_CONFIG), MAX_CONFIG_BYTES)));
  } catch (error) {
    faults.push({ path: PAW_CONFIG, reason: messageOf(error) });
  }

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

function runnersIn(text: string | undefined): [string, string][] {
  const runners = text?.trim() ? Object(Object(parse(text)).runners) : {};
  return Object.entries(runners).map(([suffix, command]) => {
    if (typeof command !== "string") throw new Error(`expected a command for "${suffix}"`);
    return [suffix, command];
  });
}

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
