import { join } from "@std/path";
import { PROJECT_CONFIG } from "../../config/load.ts";
import { VERSION } from "../../model/version.ts";
import { exists, listFolder, realPath, remove } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { run } from "../../system/run.ts";
import { lookUp } from "../../text/fields.ts";
import { CALLS_FOLDER } from "../_call_records.ts";
import { type AgentSetup, shortPath } from "../common/setup.ts";
import { type FoundHook, hookCommand, listFor, programIn } from "./_entries.ts";
import {
  describeLastCall,
  inspectSetup,
  installCommand,
  type Registration,
  type SetupProblem,
} from "./inspect.ts";
import { lastingPath } from "./program.ts";

const TRIAL_SECONDS = 30;
/** A command that gate denies in any folder. */
const DENIED_COMMAND = "gate force-exit sample";

export interface Diagnosis {
  title: string;
  /** What was seen to be in order. There is none for an agent without gate. */
  facts: string[];
  problems: SetupProblem[];
}

/** Reads an agent's settings, and calls each command that gate has there. */
export async function diagnose(agent: AgentSetup, root: string): Promise<Diagnosis> {
  const { registrations, problems, unapproved } = inspectSetup(agent, root);
  const { title } = agent;
  problems.push(...unapproved);
  if (!registrations.length) {
    const fix = `Run ${installCommand({ agent })}.`;
    problems.push({ what: "gate is not registered", fix });
    return { title, facts: [], problems };
  }
  const facts: string[] = [];
  for (const registration of registrations) {
    const { hooks, file } = registration;
    const tried = safeToRun(registration);
    const silent = await tryHooks(registration, tried);
    if (silent.length) problems.push(noAnswer(registration, silent));
    else if (tried.length === hooks.length) {
      facts.push(`the ${hooks.length} hooks in ${file} answer a sample call`);
    }
  }
  return { title, facts: [...facts, describeLastCall(agent)], problems };
}

/** A repository's file could hold any command, so only those that gate would write there run. */
function safeToRun({ scope: { agent, root }, hooks }: Registration) {
  const isOwn = (event: string, command: string) =>
    Object.keys(agent.events).some((name) =>
      listFor(name) === event && command === hookCommand(agent, name, "project")
    );
  return hooks.filter(({ event, command }) => !root || isOwn(event, command));
}

function noAnswer(
  { scope, file, hooks, plugin }: Registration,
  silent: Registration["hooks"],
): SetupProblem {
  const fix = scope.root ? "Put gate on PATH." : `Run ${installCommand(scope)}.`;
  const program = programIn(silent[0].command);
  const events = silent.length < hooks.length ? silent.map(({ event }) => ` ${event}`) : "";
  return {
    what: `${program}, which ${file} names, is missing or does not answer${events}`,
    fix: plugin ? "Install the plugin again." : fix,
  };
}

/**
 * Runs registered commands with a sample payload, and gives those that did not answer as gate does.
 * Each gets an empty project and a state folder of its own, so no check runs and nothing is kept.
 */
async function tryHooks(registration: Registration, hooks: FoundHook[]): Promise<FoundHook[]> {
  const scratch = realPath(await Deno.makeTempDir({ prefix: "gate-doctor-" }));
  try {
    const project = join(scratch, "project");
    await Deno.mkdir(join(project, ".gate"), { recursive: true });
    await Deno.writeTextFile(join(project, PROJECT_CONFIG), '{ "notify": false }');
    // The temporary folder could lie in a repository, which would then count as the project.
    await tryGit(project, ["--git-dir=.git", "init", "--quiet", "--template="]);
    const answered = await Promise.all(
      hooks.map((hook, index) =>
        answers(registration, hook, project, join(scratch, String(index)))
      ),
    );
    return hooks.filter((_, index) => !answered[index]);
  } finally {
    remove(scratch);
  }
}

async function answers(
  { scope: { agent }, plugin }: Registration,
  hook: FoundHook,
  cwd: string,
  state: string,
) {
  const { launchVariable, pluginVariable, actions } = agent;
  const [shellTool] = Object.keys(actions);
  const payload = { cwd, tool_name: shellTool, tool_input: { command: DENIED_COMMAND } };
  const { code, stdout } = await run(["sh", "-c", hook.command], {
    cwd,
    env: {
      GATE_HOME: state,
      XDG_CONFIG_HOME: state,
      ...launchVariable && { [launchVariable]: cwd },
      ...pluginVariable && plugin && { [pluginVariable]: plugin },
    },
    input: JSON.stringify(payload),
    signal: AbortSignal.timeout(TRIAL_SECONDS * 1000),
  });
  // The command hides a missing binary from the agent, so its exit code proves little.
  if (code !== 0 || !listFolder(join(state, CALLS_FOLDER)).length) return false;
  const mustDeny = lookUp(agent.events, hook.event) === "before-tool";
  return !mustDeny || /"(deny|block)"/.test(new TextDecoder().decode(stdout));
}

/** Upgrading a package leaves the hooks with the copy of its earlier version. */
export async function staleCopy(): Promise<SetupProblem[]> {
  const copy = lastingPath();
  if (!copy || !exists(copy)) return [];
  const signal = AbortSignal.timeout(TRIAL_SECONDS * 1000);
  const { stdout } = await run([copy, "--version"], { cwd: "/", signal });
  const version = new TextDecoder().decode(stdout).trim() || "broken";
  if (version === `gate ${VERSION}`) return [];
  const what = `${shortPath(copy)}, which hooks use, is ${version}, and this is ${VERSION}`;
  return [{ what, fix: "Run gate install." }];
}
