export interface AgentStatus {
  /** Such as `Claude Code`. */
  title: string;
  /** Such as `registered in ~/.claude/settings.json, last called 2 minutes ago`. */
  status: string;
}

/** Each agent that is present or registered, for `gate status` and `gate --dry-run`. */
export function agentStatuses(_root: string): Promise<AgentStatus[]> {
  return Promise.resolve([]);
}
