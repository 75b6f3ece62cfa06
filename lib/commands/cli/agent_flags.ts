import { AGENTS, chooseAgents } from "../../agents/setup/agents.ts";
import { findProject } from "../../project/find_project.ts";
import { homeFolder, isInside } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import type { Flags } from "./command.ts";

export const AGENT_FLAG = {
  agent: { value: "NAMES", help: `Only these, from ${AGENTS.map(({ id }) => id)}` },
};

export function agentsIn({ agent }: Flags) {
  return chooseAgents(typeof agent === "string" ? agent : undefined);
}

/** With `--project`, the root of the project that the person is in. */
export function projectIn({ project }: Flags): string | undefined {
  if (!project) return undefined;
  const { root } = findProject(Deno.cwd());
  if (!isInside(root, homeFolder())) return root;
  throw new UserError(`Cannot use --project in ${root}: run it inside a project`);
}
