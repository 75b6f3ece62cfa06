import { join, resolve } from "@std/path";
import type { Config } from "../../model/config.ts";
import { messageOf } from "../../system/user_error.ts";
import type { GateRequest, Outcome } from "../child/protocol.ts";
import { type Limits, runInChild, runProgram } from "../child/run_in_child.ts";
import type { Fault } from "../faults.ts";
import { PROJECT_GATES } from "../locations.ts";
import type { GateFile } from "./find_gates.ts";
import { type GateFinding, readResult } from "./read_result.ts";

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
