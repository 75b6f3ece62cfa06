import { HOOK_TIMEOUT } from "../limits.ts";
import { rememberInstallPath } from "../state/install_path.ts";
import { homeFolder, readText } from "../system/files.ts";
import { selfCommand } from "../system/self.ts";
import { shellQuote } from "../system/shell_quote.ts";
import type { Command } from "./_command.ts";

const EVENTS = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop " +
  "SubagentStop Notification SessionEnd";

export const command: Command = {
  summary: "Register gate with Claude Code",
  run() {
    rememberInstallPath();
    const file = `${homeFolder()}/.claude/settings.json`;
    const settings = JSON.parse(readText(file) ?? "{}");
    for (const event of EVENTS.split(" ")) {
      const command = [...selfCommand(), "hook", "claude", event].map(shellQuote).join(" ");
      const timeout = HOOK_TIMEOUT[event === "Stop" ? "stop" : "other"];
      const groups = (settings.hooks ??= {})[event] ??= [];
      groups.push({ hooks: [{ type: "command", command, timeout }] });
    }
    Deno.mkdirSync(`${homeFolder()}/.claude`, { recursive: true });
    Deno.writeTextFileSync(file, JSON.stringify(settings, null, 2));
    return 0;
  },
};
