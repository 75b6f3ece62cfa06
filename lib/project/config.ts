import { join } from "@std/path";
import { readRecord, writeRecord } from "../state/records.ts";
import { exists, homeFolder, modifiedSince, realPath, remove, statOf } from "../system/files.ts";
import type { GateOptions, Severity } from "../types.ts";
import type { Project } from "./find_project.ts";
import type { Scope } from "./snapshot.ts";

export interface CheckSetting {
  /** Undefined keeps the detected command. */
  run?: string;
  required?: boolean;
  /** In seconds. */
  timeout?: number;
  /** Globs: the check runs only when a matching file changed. */
  paths?: string[];
}

export interface GateSetting {
  enabled: boolean;
  severity?: Severity;
  options?: GateOptions;
}

/** The user's and the project's files, merged over the defaults. */
export interface Config {
  checks: Record<string, CheckSetting | false>;
  /** In seconds, for a check that names none. No file sets it. */
  defaultTimeout: number;
  stop: { maxBlocks: number; oldFailures: "once" | "block" };
  format: {
    when: "edit" | "stop" | "never";
    /** In seconds. */
    timeout: number;
    /** By glob: a built-in formatter's name, a command that filters stdin, or none. */
    use: Record<string, string | { run: string[] } | false>;
  };
  gates: Record<string, GateSetting>;
  /** By file suffix: the command that runs a project gate in another language. */
  runners: Record<string, string>;
  /** `timeout` is in milliseconds. */
  stopScripts: { name?: string; script: string; timeout?: number; enabled?: boolean }[];
  notify: boolean;
  telemetry: { enabled: boolean; path?: string };
  memory: { enabled: boolean; honcho?: { url: string; workspace?: string; apiKey?: string } };
  /** The files that were applied. */
  sources: string[];
  /** What is wrong with the files that were not. */
  problems: string[];
}

/** What the config needs to know of a built-in gate. */
export interface ConfigurableGate {
  id: string;
  options?: GateOptions;
}

/** Loads the built-in gates. It is called only when there is a file to validate. */
export type ListGates = () => Promise<readonly ConfigurableGate[]>;

export const PROJECT_CONFIG = ".gate/config.jsonc";

export function userConfigPath(): string {
  const configs = Deno.env.get("XDG_CONFIG_HOME") || join(homeFolder(), ".config");
  return join(configs, "gate/config.jsonc");
}

/** Reads the config as it is on disk. A file with a mistake is left out whole, and reported. */
export async function loadConfig(project: Project, listGates: ListGates): Promise<Config> {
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
  for (const file of configFiles(project).filter(exists)) {
    const { applyConfigFile } = await import("./_apply_config_file.ts");
    applyConfigFile(
      config,
      file,
      await listGates(),
      file === userConfigPath() ? undefined : project,
    );
  }
  return config;
}

/** Holds `config` until the person's next prompt, so that an agent cannot switch its gates off. */
export function pinConfig(scope: Scope, config: Config): void {
  const pinned = { config, trusted: scope.project.trusted };
  if (!writeRecord(pinnedPath(scope), pinned)) remove(pinnedPath(scope));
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
