import { codeFolders, PLUGIN_HOOKS, pluginDenialsFolder } from "../lib/extensions/locations.ts";
import type { EventKind } from "../lib/model/events.ts";
import type { Gate } from "../lib/model/gates.ts";
import { remove } from "../lib/system/files.ts";

export const plugins: Gate[] = Object.entries(PLUGIN_HOOKS).map(([event, hook]): Gate => ({
  id: "plugins",
  on: event as EventKind,
  description: "Runs the project's own plugins for each event",
  severity: "critical",
  options: { timeout: 10, maxDenials: 5 },
  check(context) {
    if (event === "prompt") remove(pluginDenialsFolder(context));
    if (!codeFolders(context.project.root, `plugins/${hook}`).length) return [];
    return import("../lib/extensions/run_plugins.ts").then((m) => m.runPlugins(context, hook));
  },
}));
