import type { Config } from "../project/config.ts";
import type { Project } from "../project/find_project.ts";
import type { Check } from "../types.ts";
import { applySettings } from "./_apply_settings.ts";
import { findPackages } from "./_find_packages.ts";
import { settleOverlaps } from "./_settle_overlaps.ts";
import type { Package, Surroundings } from "./ecosystems/_ecosystem.ts";

/**
 * Every check of the project: those detected, with the config applied. It starts no process.
 * Some only stand for others or cannot be run, so `selectChecks` has to choose among them.
 */
export async function findChecks(project: Project, config: Config): Promise<Check[]> {
  const packages = await findPackages(project);
  const found = packages.flatMap(({ checks, ecosystem }) =>
    checks.map((check) => ({ ...check, ecosystem }))
  );
  const byFolder = Map.groupBy(packages, ({ folder }) => folder);
  return applySettings(project.root, settleOverlaps(found), config)
    .map((check) => ({ ...check, ...surroundingsOf(byFolder.get(check.folder) ?? []) }));
}

/** A Make target or a configured command needs the folder's virtual environment as much. */
function surroundingsOf(packages: Package[]): Surroundings {
  return {
    programFolders: packages.flatMap(({ programFolders = [] }) => programFolders),
    env: Object.assign({}, ...packages.map(({ env }) => env)),
  };
}
