import { closestString } from "@std/text";
import { exists } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import { which } from "../../system/which.ts";
import type { RegistrableAgent } from "../_agent.ts";
import { AGENTS } from "../mod.ts";

export async function registrableAgents(): Promise<RegistrableAgent[]> {
  const all = await Promise.all(
    Object.entries(AGENTS).map(async ([id, load]) => ({ id, ...(await load()).agent })),
  );
  return all.filter((agent): agent is RegistrableAgent => !!agent.setup);
}

export function isPresent({ setup }: RegistrableAgent): boolean {
  return exists(setup.folder()) || setup.programs.some((program) => which(program));
}

/** The agents in a comma-separated list, or all of them without one. */
export async function chooseAgents(list?: string): Promise<RegistrableAgent[]> {
  const agents = await registrableAgents();
  if (list === undefined) return agents;
  const ids = agents.map(({ id }) => id);
  const names = list.toLowerCase().split(",").map((name) => name.trim())
    .map((name) => name === "vscode" ? "copilot" : name);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown === undefined) return agents.filter(({ id }) => names.includes(id));
  throw new UserError(
    `Unknown agent "${unknown}". Did you mean "${closestString(unknown || " ", ids)}"? ` +
      `--agent takes any of ${ids.join(",")}.`,
  );
}
