import { join } from "@std/path";
import type { Config, ConfigurableGate, GateOptions, Severity } from "../model/config.ts";
import type { Gate } from "../model/gates.ts";
import type { Project, Scope } from "../model/project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { exists, homeFolder, modifiedSince, realPath, remove, statOf } from "../system/files.ts";

/** Loads the built-in gates. It is called only when there is a file to validate. */
type ListGates = () => Promise<readonly ConfigurableGate[]>;

export const PROJECT_CONFIG = ".gate/config.jsonc";

export function userConfigPath(): string {
  const configs = Deno.env.get("XDG_CONFIG_HOME") || join(homeFolder(), ".config");
  return join(configs, "gate/config.jsonc");
}

/** Reads the config as it is on disk. A file with a mistake is left out whole, and reported. */
export async function loadConfig(
  project: Project,
  listGates: ListGates,
  /** In place of the project's file. Null is none. */
  projectText?: string | null,
): Promise<Config> {
  const config: Config = {
    checks: {},
    defaultTimeout: 180,
    stop: { maxBlocks: 3, oldFailures: "once" },
    format: { when: "edit", timeout: 5, use: {} },
    gates: {},
    runners: {},
    stopScripts: [],
    notify: true,
    telemetry: { enabled: true },
    memory: { enabled: false },
    sources: [],
    problems: [],
  };
  for (const file of configFiles(project)) {
    const owner = file === userConfigPath() ? undefined : project;
    const text = owner && projectText;
    if (text === null || text === undefined && !exists(file)) continue;
    const { applyConfigFile } = await import("./apply_file.ts");
    applyConfigFile(config, file, await listGates(), owner, text);
  }
  return config;
}

/** Holds `config` until the person's next prompt, so that an agent cannot switch its gates off. */
export function pinConfig(scope: Scope, config: Config): void {
  const pinned = { config, trusted: scope.project.trusted };
  if (!writeRecord(pinnedPath(scope), pinned, { exact: ["config"] })) remove(pinnedPath(scope));
}

export function pinnedConfig(scope: Scope): Config | undefined {
  const pinned = readRecord<{ config: Config; trusted: boolean }>(pinnedPath(scope));
  return pinned?.trusted === scope.project.trusted ? pinned.config : undefined;
}

/** The files that were written or removed after `config` was pinned. */
export function changedConfigFiles(scope: Scope & { config: Config }): string[] {
  const pinnedAt = statOf(pinnedPath(scope))?.mtime?.getTime() ?? Infinity;
  return configFiles(scope.project).filter((file) =>
    exists(file) ? modifiedSince(realPath(file), pinnedAt) : scope.config.sources.includes(file)
  );
}

function configFiles({ root, trusted }: Project): string[] {
  return [userConfigPath(), ...trusted ? [join(root, PROJECT_CONFIG)] : []];
}

function pinnedPath({ session, project }: Scope): string {
  return session.projectPath(project.root, "config.json");
}

/** How the config sets a gate, or undefined when it is off. */
export function settingOf(
  gate: Pick<Gate, "id" | "severity" | "optIn" | "options">,
  config: Config,
): { severity: Severity; options: GateOptions } | undefined {
  const setting = config.gates[gate.id];
  if (!(setting?.enabled ?? !gate.optIn)) return undefined;
  return {
    severity: setting?.severity ?? gate.severity,
    options: { ...gate.options, ...setting?.options },
  };
}
