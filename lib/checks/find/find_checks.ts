import type { Config } from "../../model/config.ts";
import type { Project } from "../../model/project.ts";
import { stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { programOf } from "../../shell/words.ts";
import { rootFolder } from "../../system/folder.ts";
import { applySettings } from "./apply_settings.ts";
import { findPackages } from "./find_packages.ts";
import type { Found } from "./found.ts";
import { settleOverlaps } from "./settle_overlaps.ts";

/** Every check of the project: those detected, with the config applied. It starts no process. */
export async function findChecks(project: Project, config: Config): Promise<Found> {
  const root = rootFolder(project.root);
  const packages = await findPackages(project, root);
  const detected = packages.flatMap(({ checks, ecosystem }) =>
    checks.map((check) => ({ ...check, ecosystem: ecosystem.name }))
  );
  const byFolder = Map.groupBy(packages, ({ folder }) => folder);
  const checks = applySettings(project.root, settleOverlaps(detected, root), config).map(
    (check) => {
      // A task or a configured command needs the folder's own programs as much as any check.
      const here = byFolder.get(check.folder) ?? [];
      const programFolders = here.flatMap(({ programFolders = [] }) => programFolders);
      const steps = stepsOfCheck(check, root);
      const programs = [...steps.slice(0, 1), ...workOf(steps)].map(({ args }) => programOf(args));
      return {
        ...check,
        programs: [...new Set(programs)],
        programFolders,
        env: Object.assign({}, ...here.map(({ env }) => env)),
      };
    },
  );
  return { root, packages, checks };
}
