import { join } from "@std/path";
import { PROJECT_CONFIG } from "../../config/load.ts";
import { listFolder, realPath, remove } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { run } from "../../system/run.ts";
import { lookUp } from "../../text/fields.ts";
import type { RegistrableAgent } from "../_agent.ts";
import { CALLS_FOLDER } from "../_last_called.ts";
import type { FoundHook } from "./_entries.ts";

const SECONDS = 30;
/** Every gate denies it, in any folder. */
const DENIED_COMMAND = "gate force-exit sample";

/**
 * Runs registered commands with a sample payload, and gives those that did not answer as gate does.
 * Each gets an empty project and a state folder of its own, so no check runs and nothing is kept.
 */
export async function tryHooks(agent: RegistrableAgent, hooks: FoundHook[]): Promise<FoundHook[]> {
  const scratch = realPath(await Deno.makeTempDir({ prefix: "gate-doctor-" }));
  try {
    const project = join(scratch, "project");
    await Deno.mkdir(join(project, ".gate"), { recursive: true });
    await Deno.writeTextFile(join(project, PROJECT_CONFIG), '{ "notify": false }');
    // The temporary folder could lie in a repository, which would then count as the project.
    await tryGit(project, ["--git-dir=.git", "init", "--quiet", "--template="]);
    const answered = await Promise.all(
      hooks.map((hook, index) => answers(agent, hook, project, join(scratch, String(index)))),
    );
    return hooks.filter((_, index) => !answered[index]);
  } finally {
    remove(scratch);
  }
}

async function answers(agent: RegistrableAgent, hook: FoundHook, cwd: string, state: string) {
  const { shellTool, launchVariable } = agent.setup.sample;
  const payload = { cwd, tool_name: shellTool, tool_input: { command: DENIED_COMMAND } };
  const { code, stdout } = await run(["sh", "-c", hook.command], {
    cwd,
    env: {
      GATE_HOME: state,
      XDG_CONFIG_HOME: state,
      ...launchVariable && { [launchVariable]: cwd },
    },
    input: JSON.stringify(payload),
    signal: AbortSignal.timeout(SECONDS * 1000),
  });
  // The command hides a missing binary from the agent, so its exit code proves little.
  if (code !== 0 || !listFolder(join(state, CALLS_FOLDER)).length) return false;
  const mustDeny = lookUp(agent.events, hook.event) === "before-tool";
  return !mustDeny || new TextDecoder().decode(stdout).includes('"deny"');
}
