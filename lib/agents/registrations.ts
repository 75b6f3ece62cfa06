import { describeLastCall, inspect } from "./setup/inspect.ts";
import { isPresent, registrableAgents } from "./setup/choose_agents.ts";

export interface AgentStatus {
  /** Such as `Claude Code`. */
  title: string;
  /** Such as `registered in ~/.claude/settings.json, last called 2 minutes ago`. */
  status: string;
}

/** Each agent that is present or registered, for `gate status` and `gate --dry-run`. */
export async function agentStatuses(root: string): Promise<AgentStatus[]> {
  return (await registrableAgents()).flatMap((agent) => {
    const { registrations, problems, unapproved } = inspect(agent, root);
    const { title } = agent;
    if (!registrations.length) {
      return isPresent(agent) ? { title, status: "not registered: run gate install" } : [];
    }
    const files = registrations.map(({ file }) => file).join(" and ");
    const doubt = problems.length || unapproved.length ? "; needs attention: run gate doctor" : "";
    return { title, status: `registered in ${files}, ${describeLastCall(agent)}${doubt}` };
  });
}
