import { bold, dim } from "@std/fmt/colors";
import { labelOf } from "../checks/label.ts";
import { digest } from "../checks/report/digest.ts";
import { verify } from "../checks/verify.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import type { CheckResult } from "../model/checks.ts";
import { openSession } from "../state/session.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";
import { here } from "./cli/here.ts";
import { seconds, showProgress } from "./cli/progress.ts";

const MAX_DIGEST_CHARS = 8000;
/** No agent waits on this command, so a slow suite may finish. */
const TIMEOUT_SECONDS = 3600;

export const command: Command = {
  summary: "Run this project's checks now (the default)",
  details:
    "Exits 0 when they pass, 1 when one fails, and 2 when one cannot run or there are none.\n" +
    "A check gets an hour here, unless the config gives it a timeout.",
  flags: {
    "json": { help: "Print the results as JSON" },
    "no-cache": { help: "Run a check even if it has passed on this content" },
    ...DRY_RUN,
  },
  async run(_args, flags) {
    const { project, config } = await here();
    if (flags["dry-run"]) {
      const { explainProject } = await import("./_explain_project.ts");
      console.log(await explainProject(project, config, { json: !!flags.json }));
      return 0;
    }
    const startedAt = Date.now();
    let progress: ReturnType<typeof showProgress> | undefined;
    const { results } = await verify({
      project,
      config: { ...config, defaultTimeout: TIMEOUT_SECONDS },
      session: openSession(undefined, project.root),
      signal: new AbortController().signal,
      fresh: !!flags["no-cache"],
      watch: flags.json ? undefined : (checks) => (progress = showProgress(checks)).add,
    });
    progress?.finish();

    const code = exitCode(results);
    if (flags.json) console.log(JSON.stringify(asJson(results, project.root, code), null, 2));
    else if (results.length) printReport(results, project.root, Date.now() - startedAt);
    else console.error(`gate: found no checks in ${project.root}. Name some in ${PROJECT_CONFIG}.`);
    return code;
  },
};

function exitCode(results: CheckResult[]): number {
  const ran = results.filter(({ status }) => status !== "skipped");
  const statuses = ran.filter(({ check }) => check.required).map(({ status }) => status);
  if (statuses.includes("failed")) return 1;
  return ran.length && statuses.every((status) => status === "passed") ? 0 : 2;
}

function printReport(results: CheckResult[], root: string, ms: number): void {
  for (const result of results.filter(({ status, output }) => status !== "passed" && output)) {
    const log = result.logFile ? `\n${dim(`Full log: ${result.logFile}`)}` : "";
    const heading = bold(`${labelOf(result.check)}: ${result.check.run}`);
    console.log(`\n${heading}\n${digest(result, MAX_DIGEST_CHARS, root)}${log}`);
  }
  const counts = [...Map.groupBy(results, ({ status }) => status)]
    .map(([status, group]) => `${group.length} ${status}`);
  console.log(`\n${counts.join(", ")} in ${seconds(ms)}`);
}

function asJson(results: CheckResult[], root: string, code: number) {
  const checks = results.map((result) => {
    const { check: { name, folder, run, required }, status, ms, reused = false, note } = result;
    const details = status === "passed" ? undefined : digest(result, MAX_DIGEST_CHARS, root);
    return { name, folder, run, required, status, ms, reused, note, details, log: result.logFile };
  });
  return { root, passed: code === 0, checks };
}
