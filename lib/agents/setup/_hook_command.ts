import { join, resolve } from "@std/path";
import { homeFolder, readText, realPath } from "../../system/files.ts";
import { selfCommand } from "../../system/self.ts";
import { searchPath } from "../../system/which.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { RegistrableAgent } from "../_agent.ts";

/** A missing or crashed binary must be no opinion: some agents read its exit code as a denial. */
const GUARD = "2>/dev/null || echo '{}'";
const REGISTERED =
  /^(?:\{ )?(.+) hook \w+ \w+(?: --project)? 2>\/dev\/null \|\| echo '\{\}'(?:; \})?$/s;

/** A project's file is shared, so it finds gate on PATH. */
export function hookCommand(agent: RegistrableAgent, event: string, inProject: boolean): string {
  const call = `hook ${agent.id} ${event}`;
  const command = `${inProject ? `gate ${call} --project` : `${ownProgram()} ${call}`} ${GUARD}`;
  return agent.setup.runByCursor ? `{ ${command}; }` : command;
}

/** The shell words that start gate in a command that it registered; undefined for any other. */
export function programIn(command: string): string | undefined {
  return REGISTERED.exec(command)?.[1];
}

export function ownProgram(): string {
  const [program, ...args] = selfCommand();
  // Agents put variables into a command before the shell sees its quotes.
  return [args.length ? program : stableName(program), ...args]
    .map((word) => shellQuote(word).replaceAll("$", () => "$''")).join(" ");
}

/** A symlink outlives the versioned folder that it points into, but the runtime resolves it. */
function stableName(program: string): string {
  const real = realPath(program);
  const invoked = [readText("/proc/self/cmdline")?.split("\0")[0], Deno.env.get("_")];
  const candidates = [
    ...invoked.flatMap((path) => path?.includes("/") ? resolve(path) : []),
    ...[...searchPath(), join(homeFolder(), ".local/bin")].map((folder) => join(folder, "gate")),
  ];
  return candidates.find((path) => path !== real && realPath(path) === real) ?? real;
}
