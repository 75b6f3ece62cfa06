import { join } from "@std/path";
import { levenshteinDistance } from "@std/text";
import type {
  Config,
  ConfigurableGate,
  GateOptions,
  GateSetting,
  Severity,
} from "../model/config.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { listFolder, readText } from "../system/files.ts";
import { messageOf } from "../system/user_error.ts";
import { type ParsedConfig, readConfigFile, unknownName } from "./read_file.ts";
import { type ConfigFile, USER_ONLY_KEYS } from "./schema.ts";

/** Merges `file` into `config`, or else adds what is wrong with it to `config.problems`. */
export function applyConfigFile(
  config: Config,
  file: string,
  gates: readonly ConfigurableGate[],
  /** Undefined for the user's own file. */
  project: Project | undefined,
): void {
  try {
    const parsed = readConfigFile(file, gates);
    const personal = project && USER_ONLY_KEYS.find((key) => key in parsed.settings);
    if (personal) throw parsed.mistake([personal], "can be set only in the user's own config");
    checkGateNames(parsed, gates.map(({ id }) => id), project);
    merge(config, parsed.settings);
    config.sources.push(file);
  } catch (error) {
    const message = messageOf(error);
    config.problems.push(message.startsWith(file) ? message : `${file}: ${message}`);
  }
}

function checkGateNames({ settings, mistake }: ParsedConfig, ids: string[], project?: Project) {
  for (const name of Object.keys(settings.hooks?.builtin ?? {})) {
    if (ids.includes(gateIdOf(name))) continue;
    throw mistake(["hooks", "builtin", name], unknownName("gate", name, ids));
  }
  for (const name of Object.keys(settings.gates ?? {})) {
    if (ids.includes(name) || mayBeOwnGate(name, ids, project)) continue;
    throw mistake(["gates", name], unknownName("gate", name, ids));
  }
}

/** The ids of a project's own gates are known only by running them. */
function mayBeOwnGate(name: string, ids: string[], project?: Project): boolean {
  const misspelt = ids.some((id) => levenshteinDistance(id, name) <= 2);
  if (!project) return !misspelt;
  return [".gate/gates", ".paw/gates"].map((folder) => join(project.root, folder)).some((folder) =>
    listFolder(folder).some((file) =>
      !misspelt ||
      `${file.name} ${readText(join(folder, file.name), MAX_FILE_BYTES)}`.includes(name)
    )
  );
}

function merge(config: Config, file: ConfigFile): void {
  for (const [name, check] of Object.entries(file.checks ?? {})) {
    const setting = typeof check === "string" ? { run: check } : check;
    config.checks[name] = setting && { ...config.checks[name] || {}, ...setting };
  }
  const builtIn = Object.entries(file.hooks?.builtin ?? {})
    .map(([name, enabled]) => [gateIdOf(name), enabled] as const);
  for (const [id, value] of [...builtIn, ...Object.entries(file.gates ?? {})]) {
    config.gates[id] = mergeGate(config.gates[id], value as GateValue);
  }
  Object.assign(config.stop, file.stop);
  Object.assign(config.format, file.format, { use: { ...config.format.use, ...file.format?.use } });
  Object.assign(config.runners, file.runners);
  config.stopScripts.push(...file.hooks?.Stop ?? []);
  config.notify = file.notify ?? config.notify;
  const { telemetry } = file;
  Object.assign(
    config.telemetry,
    typeof telemetry === "boolean" ? { enabled: telemetry } : telemetry,
  );
  Object.assign(config.memory, file.memory);
}

type GateValue = boolean | Severity | GateOptions & { severity?: Severity };

function mergeGate(earlier: GateSetting | undefined, value: GateValue): GateSetting {
  if (typeof value === "boolean") return { ...earlier, enabled: value };
  if (typeof value === "string") return { ...earlier, enabled: true, severity: value };
  const { severity = earlier?.severity, ...options } = value;
  return { enabled: true, severity, options: { ...earlier?.options, ...options } };
}

/** codetyper's name for `require-tests` is `require-tests-on-stop`. */
function gateIdOf(builtInName: string): string {
  return builtInName.replace(/-on-stop$/, "");
}
