import { type AgentSetup, bridgeEntry } from "../common/setup.ts";
import bridge from "./bridge.js" with { type: "text" };
import { adapter } from "./hooks.ts";

export const opencode: AgentSetup = {
  ...adapter,
  id: "opencode",
  folder: { path: ".config/opencode", parentMovedBy: "XDG_CONFIG_HOME" },
  programs: ["opencode"],
  file: { user: "plugins/gate.js", project: ".opencode/plugins/gate.js" },
  bridge,
  entry: bridgeEntry,
};
