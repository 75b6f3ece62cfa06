import type { Agent } from "./_agent.ts";

/** By the name that `gate hook` and `--agent` take. A hook loads only its caller. */
export const AGENTS: Record<string, () => Promise<{ agent: Agent }>> = {
  claude: () => import("./claude/hooks.ts"),
  copilot: () => import("./copilot/hooks.ts"),
  vscode: () => import("./vscode/hooks.ts"),
  codex: () => import("./codex/hooks.ts"),
  gemini: () => import("./gemini/hooks.ts"),
  cursor: () => import("./cursor/hooks.ts"),
};
