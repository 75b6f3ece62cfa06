import { join } from "@std/path";
import type { EventKind } from "../../model/events.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../text/fields.ts";
import {
  type AgentSetup,
  disablesAllHooks,
  groupEntry,
  PLUGIN_HOOKS_FILE,
  settingsFiles,
  type SettingsScope,
  userFolder,
} from "../common/setup.ts";
import { gateHooks } from "../setup/_entries.ts";
import { readSettings } from "../setup/_settings_file.ts";
import { headless } from "./headless.ts";
import { adapter } from "./hooks.ts";

const FORCE_EXIT_COMMAND = `---
description: Let the next stop through without gate's checks
argument-hint: "[reason]"
disable-model-invocation: true
---

gate's hook answers this command, so if you are reading it, gate is not running. Tell the user that
nothing was bypassed, and that \`gate doctor\` says why.
`;

const SWITCH_VARIABLE =
  /^(GATE_.*|ANVIL_(REQUIRE_VERIFICATION|FORCE_EXIT)|CLAUDE_CODE_(SIMPLE|STOP_HOOK_BLOCK_CAP))$/;
/** Values that leave gate on, and let it reach its own cap before the client's. */
const HARMLESS_SWITCH =
  /^\w+_(REQUIRE_VERIFICATION=(true|1|yes|on|)|FORCE_EXIT=(false|0|no|off|)|CAP=(0|[89]|[1-9]\d+))$/i;

const HOOK_OPTIONS: Partial<Record<EventKind, Fields>> = {
  stop: { statusMessage: "gate is checking the changes" },
  // A client that cannot wake the model still must not wait for this hook.
  wake: { async: true, asyncRewake: true, rewakeSummary: "gate found a failure after the stop" },
};

/** The commonest of the keys that the client validates. */
const KEY_TYPES = {
  "model": "string",
  "outputStyle": "string",
  "apiKeyHelper": "string",
  "cleanupPeriodDays": "number",
  "disableAllHooks": "boolean",
  "includeCoAuthoredBy": "boolean",
  "env": "object",
  "statusLine": "object",
  "enabledPlugins": "object",
  "permissions": "object",
  "permissions.allow": "array",
  "permissions.ask": "array",
  "permissions.deny": "array",
};

export const claude: AgentSetup = {
  ...adapter,
  id: "claude",
  folder: { path: ".claude", movedBy: "CLAUDE_CONFIG_DIR" },
  headless,
  programs: ["claude"],
  file: { user: "settings.json", project: ".claude/settings.json" },
  tolerates: { byteOrderMark: true },
  watched: ["CronCreate", "ScheduleWakeup"],
  runByCursor: true,
  entry: (hook) =>
    groupEntry(
      hook.kind === "force-exit"
        ? { ...hook, matcher: hook.route === "plugin" ? "^gate:force-exit$" : "force-exit" }
        : hook,
      HOOK_OPTIONS[hook.kind],
    ),
  forceExitCommand: {
    file: { user: "commands/force-exit.md", project: ".claude/commands/force-exit.md" },
    text: FORCE_EXIT_COMMAND,
  },
  otherFiles: { user: [], project: [".claude/settings.local.json"] },
  silencers: (settings) => [...disablesAllHooks(settings), ...switchesIn(settings.env)],
  faults,
  revokes(before, after) {
    const [old, next] = [pluginSwitches(before), pluginSwitches(after)];
    return Object.keys({ ...old, ...next }).some((id) => old[id] !== false && next[id] !== true);
  },
  pluginVariable: "CLAUDE_PLUGIN_ROOT",
  plugins,
};

/** The folders of gate's plugin, if the settings in force enable it. */
function plugins({ agent, root }: SettingsScope): string[] {
  const files = [...settingsFiles({ agent }), ...root ? settingsFiles({ agent, root }) : []];
  const switches = files.flatMap((file) => Object.entries(pluginSwitches(readSettings(file))));
  const installed = readSettings(join(userFolder(agent), "plugins/installed_plugins.json")).plugins;
  const folders = [...new Map(switches)].filter(([, isOn]) => isOn)
    .flatMap(([id]) => listOf(fieldsOf(installed)[id]).map(fieldsOf))
    .filter(({ projectPath }) => !projectPath || projectPath === root)
    .flatMap(({ installPath }) => textOf(installPath) ?? []);
  // Someone else's plugin may have the same name.
  return [...new Set(folders)].filter((folder) =>
    gateHooks(readSettings(join(folder, PLUGIN_HOOKS_FILE))).length
  );
}

/** The entries of `enabledPlugins` for gate, from any marketplace. */
function pluginSwitches({ enabledPlugins }: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fieldsOf(enabledPlugins)).filter(([id]) => id.startsWith("gate@")),
  );
}

function switchesIn(env: unknown): string[] {
  return Object.entries(fieldsOf(env))
    .filter(([name, value]) =>
      SWITCH_VARIABLE.test(name) && !HARMLESS_SWITCH.test(`${name}=${value}`)
    )
    .map(([name, value]) => `"${name}": ${JSON.stringify(value)}`);
}

function faults(settings: Fields): string[] {
  return Object.entries(KEY_TYPES).flatMap(([key, expected]) => {
    const value = key.split(".").reduce<unknown>((at, part) => fieldsOf(at)[part], settings);
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    return [expected, "undefined"].includes(type) ? [] : `"${key}" must be of type ${expected}`;
  });
}
