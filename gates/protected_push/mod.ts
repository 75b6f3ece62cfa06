import type { Finding, Gate, GateContext } from "../../lib/model/gates.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";
import type { Protection } from "./judge.ts";

export const protectedPush: Gate<"before-tool", Protection> = {
  id: "protected-push",
  on: "before-tool",
  description: "Denies pushes to protected branches, and force pushes without a lease",
  severity: "critical",
  guard: true,
  options: { branches: ["main", "master", "develop", "HEAD"], remotes: [] },
  check(context) {
    const { tool } = context.event;
    if (tool.kind !== "shell" || !mayMatter(tool.command)) return [];
    return judgeCommands(context);
  },
};

async function judgeCommands(context: GateContext<"before-tool", Protection>): Promise<Finding[]> {
  const commands = await (await import("../../lib/shell/commands_of.ts")).commandsOf(context.event);
  if (!commands.some(({ args }) => args.includes("push"))) return [];
  return await (await import("./judge.ts")).judgePushes(context);
}
