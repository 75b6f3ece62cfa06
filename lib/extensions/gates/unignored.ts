import { join } from "@std/path";
import { dropIgnored, exemptPaths } from "../../config/drop_ignored.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import type { Project } from "../../model/project.ts";
import { statOf } from "../../system/files.ts";
import type { GateFinding } from "./read_result.ts";

/** A test for the root-relative paths that the project's gates are given. */
export async function gatedPaths(project: Project): Promise<(path: string) => boolean> {
  const exempt = await exemptPaths(project);
  return (path) => {
    if (exempt(path) || /(^|\/)(\.\.|\.git|node_modules)\//.test(path)) return false;
    const stat = statOf(join(project.root, path));
    return stat !== undefined && stat.isFile && stat.size <= MAX_FILE_BYTES;
  };
}

/** The findings, of any gates, that no ignore file or directive covers. */
export async function unignored<F extends GateFinding>(project: Project, findings: F[]) {
  const byGate = [...Map.groupBy(findings, ({ gate }) => gate)];
  return (await Promise.all(byGate.map(([gate, all]) => dropIgnored(project, gate, all)))).flat();
}
