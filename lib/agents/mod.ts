import type { Fields } from "../text/fields.ts";
import type { Adapter } from "./common/adapter.ts";

/** By the name that `gate hook` takes. A hook loads only its caller. */
export const ADAPTERS: Record<string, () => Promise<{ adapter: Adapter }>> = {
  claude: () => import("./claude/hooks.ts"),
  copilot: () => import("./copilot/hooks.ts"),
  vscode: () => import("./vscode/hooks.ts"),
  codex: () => import("./codex/hooks.ts"),
  gemini: () => import("./gemini/hooks.ts"),
  cursor: () => import("./cursor/hooks.ts"),
  opencode: () => import("./opencode/hooks.ts"),
  pi: () => import("./pi/hooks.ts"),
  qwen: () => import("./qwen/hooks.ts"),
};

/**
 * Copilot, VS Code and Cursor also run hooks that were registered for another agent. The payload
 * decides where it can: an agent that another's shell started inherits that one's variables.
 */
export function callerOf(named: string, raw: Fields): string {
  if (named !== "claude" && named !== "copilot") return named;
  if (raw.cursor_version) return "cursor";
  const fromClaude = raw.session_id && raw.session_id === Deno.env.get("CLAUDE_CODE_SESSION_ID");
  if (!raw.timestamp || fromClaude) return named;
  if (typeof raw.timestamp === "number" || !(raw.hook_event_name ?? raw.hookEventName)) {
    return raw.sessionId || raw.toolName ? "copilot" : named;
  }
  const fromCli = raw.stop_reason || raw.tool_result || Deno.env.get("COPILOT_CLI") === "1";
  return fromCli && !raw.tool_use_id ? "copilot" : "vscode";
}
