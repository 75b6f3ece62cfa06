import type { AgentSetup } from "../common/setup.ts";
import { adapter } from "./hooks.ts";

export const cursor: AgentSetup = {
  ...adapter,
  id: "cursor",
  folder: { path: ".cursor" },
  programs: ["cursor", "cursor-agent"],
  file: { user: "hooks.json", project: ".cursor/hooks.json" },
  preamble: { version: 1 },
  tolerates: { comments: true },
  runByCursor: true,
  // Gate bounds the loop itself, and tells the person when it gives up.
  entry: ({ kind, command, seconds }) => (
    { command, timeout: seconds, ...kind === "stop" && { loop_limit: null } }
  ),
};
