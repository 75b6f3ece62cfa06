import type { Agent } from "./_agent.ts";

/** By the name that `gate hook` and `--agent` take. A hook loads only its caller. */
export const AGENTS: Record<string, () => Promise<{ agent: Agent }>> = {
  claude: () => import("./claude.ts"),
  copilot: () => import("./copilot.ts"),
  vscode: () => import("./vscode.ts"),
  codex: () => import("./codex.ts"),
  gemini: () => import("./gemini.ts"),
  cursor: () => import("./cursor.ts"),
};
