import type { Fields } from "../../text/fields.ts";
import { parseToml } from "../../text/toml.ts";
import type { Setup } from "../_agent.ts";
import { syntaxProblem, valueOf } from "./_settings_file.ts";

export function readSettings(path: string, text = ""): Fields {
  return path.endsWith(".toml") ? parseToml(text) : valueOf(text);
}

/** Why the agent would ignore a file of hooks, with all that is in it. */
export function reasonsToDrop(setup: Setup, text: string): string[] {
  const problem = syntaxProblem(text, setup);
  return problem ? [problem] : setup.faults?.(valueOf(text)) ?? [];
}
