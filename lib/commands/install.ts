import { shortPath } from "../agents/common/setup.ts";
import { isPresent } from "../agents/setup/agents.ts";
import { inspectSetup } from "../agents/setup/inspect.ts";
import { copyProgramTo, lastingPath } from "../agents/setup/program.ts";
import { register } from "../agents/setup/register.ts";
import { isInstalled } from "../catalog/paths.ts";
import { findProject } from "../project/find_project.ts";
import { statePath, writeRecord } from "../state/records.ts";
import { searchPath } from "../system/which.ts";
import { AGENT_FLAG, agentsIn, projectIn } from "./cli/agent_flags.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";

export const command: Command = {
  summary: "Register gate with each agent on this machine",
  details: "It changes only its own entries, and leaves alone a file that it cannot parse.",
  flags: {
    ...AGENT_FLAG,
    project: { help: "Write the files that a team commits, for every agent, into this project" },
    ...DRY_RUN,
  },
  run(_args, flags) {
    const dryRun = !!flags["dry-run"];
    const root = projectIn(flags);
    const named = agentsIn(flags);
    const found = flags.agent || root ? named : named.filter(isPresent);
    if (!found.length) console.log(`No agent was found, so this is for ${named[0].title}.`);
    if (!dryRun) rememberInstallPath();
    const copy = root ? undefined : lastingPath();
    if (copy && !dryRun) copyProgramTo(copy);
    if (copy) {
      console.log(`The hooks use a copy of gate that outlasts the package: ${shortPath(copy)}`);
    }

    let code = 0;
    for (const agent of found.length ? found : named.slice(0, 1)) {
      if (!flags.agent && !root && agent.plugins?.({ agent }).length) {
        console.log(`${agent.title}: gate's plugin is enabled, which needs no registration`);
        continue;
      }
      const { file, changed, failure, notes } = register({ agent, root }, dryRun);
      if (failure) {
        console.error(`${agent.title}: cannot register in ${file}: ${failure}`);
        code = 1;
        continue;
      }
      const verb = !changed ? "already registered" : dryRun ? "would register" : "registered";
      console.log(`${agent.title}: ${verb} in ${file}`);
      const { problems, unapproved } = inspectSetup(agent, root ?? findProject(Deno.cwd()).root);
      const { personalStep } = agent;
      if (personalStep && (changed || unapproved.length)) notes.push(`Your step: ${personalStep}`);
      if (!dryRun) notes.push(...problems.map(({ what, fix }) => `Warning: ${what}. ${fix}`));
      for (const note of notes) console.log(`  ${note}`);
    }
    if (code || dryRun) return code;
    console.log(
      root
        ? "Commit these files. They use the gate on PATH, and a teammate without it is told once."
        : "Restart any agent that is running. To check the result: gate doctor",
    );
  },
};

function rememberInstallPath(): void {
  // Package runners put a project's own programs on PATH, and those must not serve other projects.
  const folders = searchPath().filter((folder) => !isInstalled(folder));
  writeRecord(statePath("path.json"), { folders });
}
