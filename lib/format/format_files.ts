import type { Config } from "../model/config.ts";
import type { Scope } from "../model/project.ts";
import { log } from "../state/log.ts";
import { hash } from "../system/hash.ts";
import { messageOf } from "../system/user_error.ts";
import { breaksTemplate } from "./_breaks_template.ts";
import { addNotes, readNotes } from "./_file_notes.ts";
import { type Plan, planner } from "./_plan_file.ts";
import { type EditedFile, reasonToDecline } from "./_reason_to_decline.ts";
import { replaceText } from "./_replace_text.ts";
import { type Failure, type Patience, runFormatter } from "./_run_formatter.ts";

export type { EditedFile };

interface Result {
  status:
    | "formatted"
    | "clean"
    | "planned"
    | "declined"
    | "skipped"
    | "missing"
    | Failure["status"];
  /** Why. It follows the formatter's name, where there is one. */
  detail?: string;
}

export interface Outcome extends Result {
  /** Relative to the root. */
  path: string;
  formatter?: string;
  optedInBy?: string;
}

export interface FormatOptions extends Patience {
  /** Git listed the files, so it ignores none of them. */
  seenByGit?: boolean;
  /** Only chooses formatters. */
  dryRun?: boolean;
}

/** Formats files a few at a time, and logs what it did. Those that `signal` cuts off are left out. */
export async function formatFiles(
  scope: Scope & { config: Config },
  files: EditedFile[],
  options: FormatOptions,
): Promise<Outcome[]> {
  const planFile = await planner(scope.project, scope.config);

  async function formatFile(file: EditedFile): Promise<Outcome> {
    const { path } = file;
    const plan = await planFile(path, options);
    if ("status" in plan) return { path, ...plan };
    const chosen = { path, formatter: plan.formatter.name, optedInBy: plan.optedInBy };
    if (!plan.program) return { ...chosen, status: "missing", detail: "is not installed" };
    if (options.dryRun) return { ...chosen, status: "planned" };
    return { ...chosen, ...await apply(scope, file, plan, options) };
  }

  const outcomes: Outcome[] = [];
  const queue = files.entries();
  await Promise.all(
    files.slice(0, navigator.hardwareConcurrency).map(async () => {
      for (const [index, file] of queue) {
        if (options.signal.aborted) return;
        const outcome = outcomes[index] = await formatFile(file).catch((error): Outcome => (
          { path: file.path, status: "failed", detail: messageOf(error) }
        ));
        if (options.dryRun || ["clean", "skipped"].includes(outcome.status)) continue;
        const { project, session } = scope;
        const message = describeOutcome(outcome);
        log({ type: "format", message, project: project.root, session: session.id });
      }
    }),
  );
  return outcomes;
}

export function describeOutcome({ path, status, formatter, detail }: Outcome): string {
  if (status === "formatted") return `Formatted ${path} with ${formatter}`;
  if (status === "planned") return `Would run ${formatter} on ${path}`;
  if (status === "clean") return `No change to ${path} from ${formatter}`;
  return `Left ${path} as it is: ${formatter ? `${formatter} ` : ""}${detail}`;
}

async function apply(
  scope: Scope,
  file: EditedFile,
  plan: Plan,
  patience: Patience,
): Promise<Result> {
  async function settle(result: Result, text = plan.text): Promise<Result> {
    const settled = result.status === "timed out" ? undefined : await hash(text);
    const isClean = result.status === "clean" || result.status === "formatted";
    addNotes(scope, file.path, {
      settled,
      timeouts: settled ? 0 : (readNotes(scope, file.path).timeouts ?? 0) + 1,
      ...isClean && settled && { clean: { text: settled, at: Date.now() } },
      ...!file.original && !file.movedFrom && { writtenWhole: true },
    });
    return result;
  }

  const formatted = await runFormatter(plan, plan.text, patience);
  if (typeof formatted !== "string") return settle(formatted);
  if (formatted === plan.text) return settle({ status: "clean" });
  if (breaksTemplate(file.path, plan.text, formatted)) {
    return settle({ status: "declined", detail: "would break its template syntax" });
  }
  const reason = await reasonToDecline(scope, file, plan, formatted, patience);
  if (typeof reason === "string") return settle({ status: "declined", detail: reason });
  if (reason) return settle(reason);
  if (replaceText(plan.target.path, plan.text, formatted)) {
    return settle({ status: "formatted" }, formatted);
  }
  return { status: "declined", detail: "was overtaken by another change to the file" };
}
