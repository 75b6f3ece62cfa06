import { resolve } from "@std/path";
import type { Agent, AgentRequest } from "../sdd/agent.ts";
import { tryGit } from "../system/git.ts";
import { run } from "../system/run.ts";
import { UserError } from "../system/user_error.ts";
import { which } from "../system/which.ts";
import { decoded, isFields } from "../text/fields.ts";
import type { Grant, Headless } from "./common/headless.ts";
import type { AgentSetup } from "./common/setup.ts";
import { AGENTS } from "./setup/agents.ts";
import { inspectSetup, installCommand } from "./setup/inspect.ts";

/** The names that `gate sdd --agent` takes. The first is the default. */
export const HEADLESS = AGENTS.filter(({ headless }) => headless).map(({ id }) => id);

export interface AgentChoice {
  name?: string;
  /** Wins over the planning config. */
  model?: string;
  /** As `--allow` takes it. */
  allow?: string;
  /** The person's own arguments for the runs that edit. */
  extra: string[];
}

const PROFILE_MODELS = ["opus", "sonnet", "haiku"];

/** The agent for the plan runner. `prepare` throws if it cannot run, and gives what to warn of. */
export function headlessAgent(choice: AgentChoice, root: string): Agent & {
  mayVerify: boolean;
  prepare(): Promise<string[]>;
} {
  const name = choice.name?.toLowerCase() ?? HEADLESS[0];
  const agent = AGENTS.find(({ id }) => id === name);
  if (!agent?.headless) {
    throw new UserError(`Unknown agent "${name}". --agent takes ${HEADLESS.join(", ")}.`);
  }
  const { headless: client, programs: [program] } = agent;
  // A comma inside a rule, as in `Bash(echo a,b)`, separates nothing.
  const words = choice.allow?.split(/,(?![^(]*\))/).map((word) => word.trim()).filter(Boolean) ??
    [];
  const shell = words.includes("shell");
  const grant: Grant = {
    shell,
    edit: shell || words.includes("edit"),
    rules: words.filter((word) => !["edit", "shell", "verify"].includes(word)),
  };
  const given = [...words, ...grant.edit ? ["edit"] : []].map((word) => `--allow ${word}`);
  let editing: string[] = [];

  return {
    instructionFiles: [...new Set(["CLAUDE.md", client.instructionFile])],
    permissionHint: grant.edit ? undefined : "If it may not edit or commit, add --allow edit",
    mayVerify: shell || words.includes("verify"),
    async prepare() {
      if (!which(program)) {
        throw new UserError(`Cannot start "${program}": it is not on PATH. See --agent.`);
      }
      const folders = await tryGit(root, ["rev-parse", "--git-dir", "--git-common-dir"]);
      const gitFolders = new Set(folders?.split("\n").map((folder) => resolve(root, folder)));
      editing = [...choice.extra, ...client.editing(grant, [...gitFolders])];
      return hookWarnings(agent, root);
    },
    async run(request) {
      const known = client.knowsProfileModels || !PROFILE_MODELS.includes(request.model ?? "");
      const model = choice.model ?? (known ? request.model : undefined);
      const result = await runHeadless(program, client, { ...request, model }, editing);
      const refused = result.refused
        .map(({ action, flag = "" }) => given.includes(flag) ? { action } : { action, flag });
      return { ...result, refused };
    },
  };
}

async function runHeadless(
  program: string,
  client: Headless,
  request: AgentRequest,
  editing: string[],
) {
  const { prompt, cwd, model, schema, signal } = request;
  const scratch = await Deno.makeTempDir({ prefix: "gate-agent-" });
  try {
    const { code, aborted, stdout, stderr } = await run([
      which(program) ?? program,
      ...client.always(scratch),
      ...model ? [`--model=${model}`] : [],
      ...schema ? client.readOnly(schema, scratch) : editing,
    ], { cwd, signal, input: prompt, env: { ...client.env, ...request.env } });
    const output = new TextDecoder().decode(stdout);
    // A client that is set to be verbose may print its events as one array.
    const result = client.read(output.split("\n").flatMap(decoded).filter(isFields), scratch);
    const lastWords = (stderr.trim() || output.trim()).slice(-400);
    const failure = code || aborted || !result
      ? `${program} exited with ${code}${result ? "" : " and no result"}: ${lastWords}`
      : undefined;
    const nothing = { text: "", inputTokens: 0, outputTokens: 0, refused: [] };
    return { ...nothing, ...result, error: result?.error ?? failure, transcript: output };
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

function hookWarnings(agent: AgentSetup, root: string): string[] {
  const { registrations, problems, unapproved } = inspectSetup(agent, root);
  if (registrations.length) return [...problems, ...unapproved].map((p) => `${p.what}. ${p.fix}`);
  return [
    `its hooks are not registered with ${agent.title}, so guards, formatting and per-edit gates ` +
    `are off in this run. Run ${installCommand({ agent })}.`,
  ];
}
