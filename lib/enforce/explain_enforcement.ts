import type { Config } from "../project/config.ts";
import type { Project } from "../project/find_project.ts";

/** Rows for `--dry-run`: the project's own gates, plugins and stop scripts. None of them runs. */
export function explainProjectCode(_project: Project, _config: Config): string[][] {
  return [];
}

/** Lines for `gate status`: the violations that stand in this project, in any session. */
export function explainViolations(_project: Project): string[] {
  return [];
}
