import type { Check } from "../../model/checks.ts";
import type { Config } from "../../model/config.ts";
import type { Project } from "../../model/project.ts";
import type { Package, Surroundings } from "../ecosystems/_ecosystem.ts";
import { applySettings } from "./apply_settings.ts";
import { findPackages } from "./find_packages.ts";
import { settleOverlaps } from "./settle_overlaps.ts";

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
