import { codeFolders, PLUGIN_HOOKS } from "../lib/enforce/locations.ts";
import type { EventKind, Gate } from "../lib/types.ts";

export const plugins: Gate[] = Object.entries(PLUGIN_HOOKS).map(([event, hook]): Gate => ({
  id: "plugins",
  on: event as EventKind,
  description: "Runs the project's own plugins for each event",
  severity: "critical",
  options: { timeout: 10 },
  check(context) {
    if (!codeFolders(context.project.root, `plugins/${hook}`).length) return [];
    return import("../lib/enforce/run_plugins.ts").then((m) => m.runPlugins(context, hook));
  },
}));
