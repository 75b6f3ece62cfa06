import type { Gate } from "../../lib/model/gates.ts";

const SIGNS = ["--no-veri", "hookspath", ".git/hooks", "uninstall"];

export const hookBypass: Gate<"before-tool"> = {
  id: "hook-bypass",
  on: "before-tool",
  description: "Denies skipping a git hook, and force-adding an ignored secret file",
  severity: "critical",
  guard: true,
  check(context) {
    const { tool } = context.event;
    if (tool.kind !== "shell" || !mayBypass(tool.command.toLowerCase())) return [];
    return import("./judge.ts").then((m) => m.judgeHookBypass(context));
  },
};

function mayBypass(text: string): boolean {
  if (SIGNS.some((sign) => text.includes(sign))) return true;
  if (!text.includes("git")) return false;
  if (text.includes("add") && /\s-\w*f|--force/.test(text)) return true;
  // A variable can switch a hook off, and a command can take its file away.
  return /commit|push|merge|pull|rebase|\bam\b/.test(text) &&
    /\w ?=|\s-[a-z]*n|\b(rm|mv|chmod) /.test(text);
}
