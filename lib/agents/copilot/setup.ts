import { type AgentSetup, disablesAllHooks } from "../common/setup.ts";
import { headless } from "./headless.ts";
import { adapter } from "./hooks.ts";

export const copilot: AgentSetup = {
  ...adapter,
  id: "copilot",
  folder: { path: ".copilot", movedBy: "COPILOT_HOME" },
  guests: ["vscode"],
  headless,
  programs: ["copilot", "code", "code-insiders"],
  file: { user: "hooks/gate.json", project: ".github/hooks/hooks.json" },
  preamble: { version: 1 },
  entry: ({ command, seconds, matcher }) => (
    { type: "command", matcher, bash: command, timeoutSec: seconds }
  ),
  otherFiles: {
    user: ["settings.json"],
    project: [".github/copilot/settings.json", ".github/copilot/settings.local.json"],
  },
  silencers: disablesAllHooks,
  faults: ({ version = 1 }) => version === 1 ? [] : ['"version" must be 1'],
};
