import { unregister } from "../agents/setup/register.ts";
import { stopWorkers } from "../format/worker/process.ts";
import { AGENT_FLAG, agentsIn, projectIn } from "./cli/agent_flags.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";

export const command: Command = {
  summary: "Remove what gate install added to the agents' settings",
  details: "The binary, your config and gate's state folder stay.",
  flags: {
    ...AGENT_FLAG,
    project: { help: "Remove it from this project's files instead" },
    ...DRY_RUN,
  },
  async run(_args, flags) {
    const dryRun = !!flags["dry-run"];
    const root = projectIn(flags);
    const outcomes = agentsIn(flags)
      .map((agent) => ({ title: agent.title, ...unregister({ agent, root }, dryRun) }))
      .filter(({ changed, failure }) => changed || failure);
    for (const { title, file, failure } of outcomes) {
      if (failure) console.error(`${title}: cannot remove gate from ${file}: ${failure}`);
      else console.log(`${title}: ${dryRun ? "would remove" : "removed"} from ${file}`);
    }
    if (!outcomes.length) console.log("gate was not registered, so there is nothing to remove.");
    if (!dryRun) await stopWorkers();
    return outcomes.some(({ failure }) => failure) ? 1 : 0;
  },
};
