import { green, red, yellow } from "@std/fmt/colors";
import { join, relative, resolve } from "@std/path";
import { describeFault } from "../extensions/faults.ts";
import { findGates } from "../extensions/gates/find_gates.ts";
import { faultsOf, runProjectGates } from "../extensions/gates/run_project_gates.ts";
import { gatedPaths, unignored } from "../extensions/gates/unignored.ts";
import { PROJECT_GATES } from "../extensions/locations.ts";
import { describeGateFinding } from "../extensions/violations/list_findings.ts";
import type { Config } from "../model/config.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { exists, isInside, linkStatOf, listFolder, realPath, statOf } from "../system/files.ts";
import { gitFields } from "../system/git.ts";
import { UserError } from "../system/user_error.ts";
import { counted } from "../text/wording.ts";

/** A whole project takes longer than one edit, and no agent is waiting. */
const MIN_SECONDS = 120;

/** Runs the project's own gates and prints all that they find. Returns the exit code. */
export async function runGatesNow(project: Project, config: Config, args: string[], json: boolean) {
  const { root } = project;
  const { gates, faults } = findGates(root, config);
  if (!gates.length && !faults.length) {
    throw new UserError("This project has no gates of its own. To write one: gate gates new NAME");
  }
  const listed = await Promise.all((args.length ? args : [root]).map((a) => filesAt(project, a)));
  const files = [...new Set(listed.flat())].filter(await gatedPaths(project));
  const set = Number(config.gates[PROJECT_GATES.id]?.options?.timeout ?? 0);
  const runs = await runProjectGates(
    gates,
    { rootDir: root, mode: args.length ? "changed-only" : "full", files },
    config,
    { seconds: Math.max(set, MIN_SECONDS), signal: new AbortController().signal },
  );
  faults.push(...faultsOf(runs));
  const findings = await unignored(project, runs.flatMap((run) => run.findings));
  const critical = findings.filter((finding) => finding.critical);
  const ran = runs.filter((run) => run.ran).map(({ id }) => id);

  if (json) {
    const entries = findings.map(({ code: _, around: __, ...finding }) => finding);
    console.log(JSON.stringify({ ran, findings: entries, errors: faults }, null, 2));
  } else {
    for (const finding of findings) {
      const label = finding.critical ? red("critical") : yellow("warning ");
      console.log(`${label} ${describeGateFinding(finding)}`);
    }
    for (const fault of faults) console.log(`${red("broken  ")} ${describeFault(fault)}`);
    const summary = `${counted(ran.length, "gate")} ran: ${critical.length} critical, ` +
      counted(findings.length - critical.length, "warning") +
      (faults.length ? `, ${faults.length} could not run` : "");
    if (!ran.length && !faults.length) console.log("No gate applies to these files.");
    else console.log(critical.length || faults.length ? red(summary) : green(summary));
  }
  return critical.length ? 1 : faults.length ? 2 : 0;
}

/** The root-relative files that an argument names. In a folder, those that git does not ignore. */
async function filesAt({ root, gitFolder }: Project, argument: string): Promise<string[]> {
  const path = realPath(resolve(argument));
  const stat = statOf(path);
  if (!stat) throw new UserError(`Cannot check "${argument}": there is no such file`);
  if (!isInside(root, path)) {
    throw new UserError(`Cannot check "${argument}": it is not in ${root}`);
  }
  if (stat.isFile && stat.size > MAX_FILE_BYTES) {
    throw new UserError(`Cannot check "${argument}": it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  }
  const found = !stat.isDirectory ? [path] : gitFolder ? await knownToGit(path) : walk(path);
  return found.map((file) => relative(root, file));
}

async function knownToGit(folder: string): Promise<string[]> {
  const names = await gitFields(folder, ["ls-files", "-z", "-co", "--exclude-standard"]);
  const paths = names.map((name) => join(folder, name));
  const isSubmodule = (path: string) => linkStatOf(path)?.isDirectory && exists(join(path, ".git"));
  return (await Promise.all(paths.map((p) => isSubmodule(p) ? knownToGit(p) : [p]))).flat();
}

function walk(folder: string): string[] {
  return listFolder(folder).filter(({ name }) => name !== "node_modules" && name !== ".git")
    .flatMap(({ name, isDirectory }) =>
      isDirectory ? walk(join(folder, name)) : join(folder, name)
    );
}
