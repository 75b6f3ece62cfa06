import type { Config } from "../project/config.ts";
import type { Project } from "../project/find_project.ts";

/** Rows for `--dry-run`: each formatter that applies here and why. No project code runs. */
export function explainFormatters(_project: Project, _config: Config): Promise<string[][]> {
  return Promise.resolve([]);
}
