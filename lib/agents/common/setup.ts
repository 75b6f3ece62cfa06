import { basename, join, resolve } from "@std/path";
import type { EventKind } from "../../model/events.ts";
import { homeFolder, isInside } from "../../system/files.ts";
import type { Fields } from "../../text/fields.ts";
import type { Adapter } from "./adapter.ts";
import type { Headless } from "./headless.ts";

/** One value for the agent's own folder, and one for a project. */
export type ByScope<T = string> = Record<"user" | "project", T>;

/** Whose settings hold a hook. A project's and a plugin's commands carry this as a flag. */
export type HookRoute = "user" | "project" | "plugin";

export const PLUGIN_HOOKS_FILE = "hooks/hooks.json";

export interface WantedHook {
  route: HookRoute;
  kind: EventKind;
  command: string;
  seconds: number;
  /** For tool events: a regular expression for every tool but the readers. */
  matcher?: string;
}

/** An agent's adapter, with where and how gate is registered. */
export interface AgentSetup extends Adapter {
  id: string;
  /** The agent's folder below the home folder, and the variable that moves it or its parent. */
  folder: { path: string; movedBy?: string; parentMovedBy?: string };
  /** The agent is present if its folder is, or one of these is on PATH. */
  programs: string[];
  /** How the plan runner starts the first of those, where it can. */
  headless?: Headless;
  /** The ids of other agents that run this one's hooks, and have no registration of their own. */
  guests?: string[];
  file: ByScope;
  /** For an agent without command hooks: the script that `file` holds in place of settings. */
  bridge?: string;
  /** The keys that the file needs beside `hooks`. */
  preamble?: Fields;
  /** What the client takes beyond strict JSON. */
  tolerates?: { comments?: boolean; byteOrderMark?: boolean };
  /** Readers that gate must see all the same. */
  watched?: string[];
  /** Cursor appends a here-document to the command, which must then be one compound command. */
  runByCursor?: boolean;
  /** One item of an event's list. */
  entry(hook: WantedHook): Fields;
  forceExitCommand?: { file: ByScope; text: string };
  /** What only the person can do before the hooks run. */
  personalStep?: string;
  /** Other files whose settings can silence the hooks. */
  otherFiles?: ByScope<string[]>;
  /** The settings in one file that keep gate's hooks from running, as the file spells them. */
  silencers?(settings: Fields): string[];
  /** Whether a change of settings switches gate off in a way that no one setting shows. */
  revokes?(before: Fields, after: Fields): boolean;
  /** Where the agent has plugins: how their hooks name their folder, and gate's enabled ones. */
  pluginVariable?: string;
  plugins?(scope: SettingsScope): string[];
  /** Why the client would ignore a whole file that is valid JSON. */
  faults?(settings: Fields): string[];
  /** Whether the person has approved the hook at this position in `file`. */
  approved?(position: { file: string; event: string; indexes: number[] }, toml: Fields): boolean;
}

/** One agent's settings: the user's, or with `root` those of that project. */
export interface SettingsScope {
  agent: AgentSetup;
  root?: string;
}

export function userFolder({ folder: { path, movedBy, parentMovedBy } }: AgentSetup): string {
  const parent = parentMovedBy && Deno.env.get(parentMovedBy);
  if (parent) return resolve(parent, basename(path));
  return resolve(movedBy && Deno.env.get(movedBy) || join(homeFolder(), path));
}

export function pathIn({ agent, root }: SettingsScope, paths = agent.file): string {
  return root ? join(root, paths.project) : join(userFolder(agent), paths.user);
}

/** The hooks' own file, and the others whose settings can silence them. */
export function settingsFiles(scope: SettingsScope): string[] {
  const others = scope.agent.otherFiles?.[scope.root ? "project" : "user"] ?? [];
  return [pathIn(scope), ...others.map((name) => pathIn(scope, { user: name, project: name }))];
}

export function shortPath(path: string): string {
  const home = homeFolder();
  return home !== "/" && isInside(home, path) ? `~${path.slice(home.length)}` : path;
}

/** An entry in the shape that began with Claude Code: a group of one hook. */
export function groupEntry({ command, seconds, matcher }: WantedHook, more?: Fields): Fields {
  return { matcher, hooks: [{ type: "command", command, timeout: seconds, ...more }] };
}

export function bridgeEntry({ command, seconds, matcher }: WantedHook): Fields {
  return { command, matcher, timeout: seconds };
}

export function disablesAllHooks(settings: Fields): string[] {
  return settings.disableAllHooks === true ? ['"disableAllHooks": true'] : [];
}
