import { allGates } from "../../../gates/mod.ts";
import { describeWeakening } from "../../weakening/describe_weakening.ts";
import { findChecks } from "../../checks/find/find_checks.ts";
import { configEntry, labelOf } from "../../checks/label.ts";
import { digest } from "../../checks/report/digest.ts";
import { verify, type Work } from "../../checks/verify.ts";
import { loadConfig, PROJECT_CONFIG } from "../../config/load.ts";
import type { CheckResult, SourceLocation, Verification } from "../../model/checks.ts";
import type { Config } from "../../model/config.ts";
import { openSession } from "../../state/session.ts";
import { remove } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import { maskSecrets, maskSecretsOf } from "../../text/mask_secrets.ts";
import { counted } from "../../text/wording.ts";
import { readBranch } from "../../turn/read_branch.ts";

/** An error is the branch's fault, and a doubt keeps gate from telling. A note changes nothing. */
export interface Remark extends Partial<SourceLocation> {
  level: "error" | "doubt" | "note";
  title: string;
  details?: string;
  /** The single failures behind it. */
  places?: (Partial<SourceLocation> & { text: string })[];
}

export interface BranchVerdict {
  base: string;
  code: 0 | 1 | 2;
  /** In one sentence. */
  summary: string;
  remarks: Remark[];
  results: CheckResult[];
}

interface Asking extends Pick<Work, "project" | "fresh" | "watch"> {
  ref: string;
  defaultTimeout: number;
  acceptsShortcuts: boolean;
}

const MAX_DIGEST_CHARS = 8000;
const MAX_PLACES = 50;

/** Judges all that differs from the merge base with `ref`, by the config and the checks of that base. */
export async function judgeBranch(
  { ref, defaultTimeout, acceptsShortcuts, ...work }: Asking,
): Promise<BranchVerdict> {
  const { project } = work;
  const session = openSession(crypto.randomUUID(), project.root);
  const { signal } = new AbortController();
  maskSecretsOf(project.root);
  try {
    const { base, turn, earlier } = await readBranch({ project, session }, ref, signal);
    if (!turn.changes.length) {
      return {
        base,
        code: 0,
        summary: `Nothing has changed since ${ref}.`,
        remarks: [],
        results: [],
      };
    }
    const config = {
      ...await loadConfig(project, allGates, earlier.get(PROJECT_CONFIG)),
      defaultTimeout,
    };
    if (config.problems.length) {
      throw new UserError(`Cannot use the config of ${ref}: ${config.problems.join("; ")}`);
    }
    const pinnedChecks = (await findChecks(project, config, earlier)).checks;
    const without = { weakenings: config.gates["weakened-checks"]?.enabled === false };
    const verified = await verify({
      ...work,
      config,
      session,
      signal,
      without,
      turn: { ...turn, pinnedChecks },
    });
    const remarks = remarksOn(verified, config, { root: project.root, acceptsShortcuts });
    const has = (level: Remark["level"]) => remarks.some((remark) => remark.level === level);
    const code = has("error") ? 1 : has("doubt") ? 2 : 0;
    const files = `${counted(turn.changes.length, "file")} changed since ${ref}`;
    const verdict = [
      "nothing is broken",
      "the branch broke or weakened a check",
      "gate cannot tell whether anything is broken",
    ][code];
    return { base, code, summary: `${files}, and ${verdict}.`, remarks, results: verified.results };
  } finally {
    remove(session.path());
  }
}

function remarksOn(
  { checks, results, weakenings, gaps }: Verification,
  config: Config,
  { root, acceptsShortcuts }: { root: string; acceptsShortcuts: boolean },
): Remark[] {
  const blocks = !acceptsShortcuts && config.gates["weakened-checks"]?.severity !== "warning";
  return [
    ...checks.length
      ? []
      : [{ level: "doubt", title: `There are no checks. Name some in ${PROJECT_CONFIG}` } as const],
    ...results.flatMap((result) => remarkOn(result, config, root) ?? []),
    ...weakenings.map((one): Remark => ({
      level: one.blocks && blocks ? "error" : "note",
      title: maskSecrets(describeWeakening(one)),
      file: one.file,
      line: one.line,
    })),
    ...gaps.map(({ text }): Remark => ({ level: "note", title: text })),
  ];
}

function remarkOn(result: CheckResult, config: Config, root: string): Remark | undefined {
  const { check, status, blame, note } = result;
  const name = `${labelOf(check)} (${check.run})`;
  if (check.leftOut) {
    return {
      level: "doubt",
      title: `${name} was left out, because ${note}. To run it, put ${
        configEntry(check, check.run)
      } in ${PROJECT_CONFIG}`,
    };
  }
  if (status === "passed" || status === "skipped") return undefined;
  const details = digest(result, MAX_DIGEST_CHARS, root);
  if (!check.required) {
    return { level: "note", title: `The advisory check ${name} ${status}`, details };
  }
  if (status !== "failed" || !blame) {
    const why = blame?.missing ? `${blame.missing.what} is missing` : note;
    return { level: "doubt", title: `${name} ${status}${why ? `: ${why}` : ""}`, details };
  }
  const old = `${counted(blame.old, "failure")} that the base has too`;
  if (
    !blame.fresh && !blame.failures.length && check.kind === "test" &&
    config.stop.oldFailures !== "block"
  ) {
    const title = `${name} fails on the base too and names no test, so it may have run none`;
    return { level: "doubt", title, details };
  }
  if (!blame.fresh) {
    return {
      level: config.stop.oldFailures === "block" ? "error" : "note",
      title: `${name} has ${old}`,
    };
  }
  const places = blame.failures.slice(0, MAX_PLACES).map(({ file, line, name, message }) => (
    { file, line, text: [name, ...message.filter(Boolean).slice(0, 10)].join("\n") }
  ));
  return {
    level: "error",
    title: `${name} failed${blame.old ? `, beside ${old}` : ""}`,
    details,
    places,
  };
}
