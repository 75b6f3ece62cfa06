import { closestString } from "@std/text";
import { exists } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import { which } from "../../system/which.ts";
import { claude } from "../claude/setup.ts";
import { codex } from "../codex/setup.ts";
import { type AgentSetup, userFolder } from "../common/setup.ts";
import { copilot } from "../copilot/setup.ts";
import { cursor } from "../cursor/setup.ts";
import { gemini } from "../gemini/setup.ts";
import { opencode } from "../opencode/setup.ts";
import { pi } from "../pi/setup.ts";
import { qwen } from "../qwen/setup.ts";

export const AGENTS: AgentSetup[] = [claude, copilot, codex, gemini, cursor, opencode, pi, qwen];

export function isPresent(agent: AgentSetup): boolean {
  return exists(userFolder(agent)) || agent.programs.some((program) => which(program));
}

/** The agents in a comma-separated list, or all of them without one. */
export function chooseAgents(list?: string): AgentSetup[] {
  if (list === undefined) return AGENTS;
  const ids = AGENTS.map(({ id }) => id);
  const names = list.toLowerCase().split(",").map((name) => name.trim())
    .map((name) => AGENTS.find(({ guests }) => guests?.includes(name))?.id ?? name);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown === undefined) return AGENTS.filter(({ id }) => names.includes(id));
  throw new UserError(
    `Unknown agent "${unknown}". Did you mean "${closestString(unknown || " ", ids)}"? ` +
      `--agent takes any of ${ids.join(",")}.`,
  );
}
