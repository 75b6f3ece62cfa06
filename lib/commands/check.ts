import { bold, dim } from "@std/fmt/colors";
import { labelOf } from "../checks/label.ts";
import { digest } from "../checks/report/digest.ts";
import { verify } from "../checks/verify.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import type { CheckResult } from "../model/checks.ts";
import { findProject } from "../project/find_project.ts";
import { openSession } from "../state/session.ts";
import { UserError } from "../system/user_error.ts";
import { type Command, DRY_RUN, type Flags } from "./cli/command.ts";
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
    "since": { value: "REF", help: "Fail only for what this branch broke or weakened since REF" },
    "accept-shortcuts": { help: "With --since: only mention weakened tests and checks" },
    ...DRY_RUN,
  },
  async run(_args, flags) {
    if (flags.since && flags["dry-run"]) throw new UserError("--since has no dry run");
    if (flags.since) return await checkBranch(String(flags.since), flags);
    if (flags["accept-shortcuts"]) throw new UserError("--accept-shortcuts needs --since");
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

async function checkBranch(ref: string, flags: Flags): Promise<number> {
  const [{ judgeBranch }, github] = await Promise.all([
    import("./since/judge_branch.ts"),
    import("./since/github.ts"),
  ]);
  const project = findProject(Deno.cwd());
  async function judgeAndPrint() {
    let progress: ReturnType<typeof showProgress> | undefined;
    const verdict = await judgeBranch({
      project,
      ref,
      defaultTimeout: TIMEOUT_SECONDS,
      acceptsShortcuts: !!flags["accept-shortcuts"],
      fresh: !!flags["no-cache"],
      watch: flags.json ? undefined : (checks) => (progress = showProgress(checks)).add,
    }).finally(() => progress?.finish());
    const { base, code, summary, remarks, results } = verdict;
    if (flags.json) {
      const text = JSON.stringify(
        { ...asJson(results, project.root, code), base, code, remarks },
        null,
        2,
      );
      // A CI runner takes `##[` for a command wherever it stands.
      console.log(text.replaceAll("##[", "#\\u0023["));
      return verdict;
    }
    for (const { level, title, details } of remarks) {
      console.log(`\n${bold(`${level}: ${title}`)}${details ? `\n${details}` : ""}`);
    }
    console.log(`${results.length ? "\n" : ""}${summary}`);
    return verdict;
  }

  if (!github.inGitHubActions()) return (await judgeAndPrint()).code;
  const verdict = await (flags.json ? judgeAndPrint() : github.withoutCommands(judgeAndPrint));
  for (const line of github.annotations(verdict, project.root)) {
    (flags.json ? console.error : console.log)(line);
  }
  github.writeJobSummary(verdict);
  return verdict.code;
}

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
    const failures = result.blame && { new: result.blame.fresh, old: result.blame.old };
    return {
      name,
      folder,
      run,
      required,
      status,
      ms,
      reused,
      note,
      failures,
      details,
      log: result.logFile,
    };
  });
  return { root, passed: code === 0, checks };
}
