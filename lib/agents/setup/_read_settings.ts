import { parse as parseToml } from "@std/toml";
import { orUndefined } from "../../system/files.ts";
import type { Fields } from "../../text/fields.ts";
import type { Setup } from "../_agent.ts";
import { syntaxProblem, valueOf } from "./_settings_file.ts";

export function readSettings(path: string, text = ""): Fields {
  return path.endsWith(".toml") ? orUndefined(() => parseToml(text)) ?? {} : valueOf(text);
}

/** Why the agent would ignore a file of hooks, with all that is in it. */
export function reasonsToDrop(setup: Setup, text: string): string[] {
  const problem = syntaxProblem(text, setup);
  return problem ? [problem] : setup.faults?.(valueOf(text)) ?? [];
}
