import { type AgentSetup, disablesAllHooks, groupEntry } from "../common/setup.ts";
import { adapter } from "./hooks.ts";

export const qwen: AgentSetup = {
  ...adapter,
  id: "qwen",
  folder: { path: ".qwen", movedBy: "QWEN_HOME" },
  programs: ["qwen"],
  file: { user: "settings.json", project: ".qwen/settings.json" },
  tolerates: { comments: true, byteOrderMark: true },
  watched: ["cron_create", "loop_wakeup"],
  entry: groupEntry,
  silencers: disablesAllHooks,
};
