import type { Check } from "../../model/checks.ts";
import type { Config } from "../../model/config.ts";
import type { Project } from "../../model/project.ts";
import { stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { programOf } from "../../shell/words.ts";
import { applySettings } from "./apply_settings.ts";
import { detected } from "./choose_scripts.ts";
import { findPackages } from "./find_packages.ts";
import type { Found, FoundPackage } from "./found.ts";
import { learnFromCi } from "./learn_from_ci.ts";
import { watchedRoot } from "./remembered_checks.ts";
import { settleOverlaps } from "./settle_overlaps.ts";

/** Every check of the project: those detected, with the config applied. It starts no process. */
export async function findChecks(
  project: Project,
  config: Config,
  /** In place of some of the files. */
  texts?: Map<string, string | null>,
): Promise<Found> {
  const stamps = {};
  const root = watchedRoot(project.root, stamps, texts);
  const packages = await findPackages(project, root);
  const own = packages.flatMap(({ checks, ecosystem }) =>
    checks.map((check) => ({ ...check, ecosystem: ecosystem.name }))
  );
  const byFolder = Map.groupBy(packages, ({ folder }) => folder);
  const learned = await learnFromCi(settleOverlaps(own, root), packages, root);
  const checks = applySettings(
    root,
    [...learned.checks, ...packages.flatMap(extrasOf)],
    config,
  ).map(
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
  return { root, packages, checks, leftOutOfCi: learned.leftOut, stamps };
}

function extrasOf({ extras = [], place, ecosystem }: FoundPackage): Check[] {
  return extras.map(({ name, paths, ...detection }) => ({
    ...detected(place, "test", detection),
    name,
    kind: "other",
    paths: paths.map((glob) => place.pathOf(`**/${glob}`)),
    ecosystem: ecosystem.name,
  }));
}
