// Where a project's own code and its violations lie. Every hook loads this, so it only looks.
import { join } from "@std/path";
import type { EventKind } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import type { Scope } from "../model/project.ts";
import { projectStatePath, recordsIn } from "../state/records.ts";
import { exists } from "../system/files.ts";

/** The built-in gate that runs a project's own. `timeout` is in seconds, for each of them. */
export const PROJECT_GATES = {
  id: "project-gates",
  severity: "critical",
  options: { timeout: 15 },
} as const;

const CODE_FOLDERS = [".gate", ".paw"];
export const PAW_CONFIG = ".paw/config.json";
export const CODETYPER_HOOKS = ".codetyper/hooks.json";

/** The folder below `plugins/` for each event. */
export const PLUGIN_HOOKS: Partial<Record<EventKind, string>> = {
  "session-start": "session-start",
  "prompt": "user-prompt-submitted",
  "before-tool": "pre-tool-use",
  "after-tool": "post-tool-use",
  "subagent-stop": "subagent-stop",
  "stop": "stop",
  "notification": "notification",
  "session-end": "session-end",
};

/** The root-relative folders named `name`, such as `gates`, that the project has. */
export function codeFolders(root: string, name: string): string[] {
  return CODE_FOLDERS.map((folder) => `${folder}/${name}`).filter((f) => exists(join(root, f)));
}

export function hasGates(root: string): boolean {
  return codeFolders(root, "gates").length > 0;
}

/** Whether the project may have gates, plugins or stop scripts. */
export function hasOwnCode({ project: { root }, config }: HookContext): boolean {
  return hasGates(root) || codeFolders(root, "plugins").length > 0 ||
    config.stopScripts.length > 0 || exists(join(root, CODETYPER_HOOKS));
}

/** A session keeps its violations together, whichever project they are in. */
export function violationFolder({ session, project }: Scope): string {
  return session.id === undefined
    ? sharedViolationFolder(project.root)
    : session.path("violations");
}

/** For violations that no session owns. */
export function sharedViolationFolder(root: string): string {
  return projectStatePath(root, "violations");
}

/** The records of the violations that can bind this session here. */
export function violationRecords(scope: Scope): string[] {
  const folders = new Set([violationFolder(scope), sharedViolationFolder(scope.project.root)]);
  return [...folders].filter(exists).flatMap(recordsIn);
}

/** What the session remembers of the project's own code, to notice a change to it. */
export function codeVersionsPath({ session, project }: Scope): string {
  return session.projectPath(project.root, "code.json");
}

/** Counts the denials of the session's plugins, until the person's next prompt. */
export function pluginDenialsFolder({ session }: Scope): string {
  return session.path("plugin-denials");
}
