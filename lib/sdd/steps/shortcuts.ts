// What becomes of a test or check that a task's agents weakened.
import { join, relative } from "@std/path";
import { isTestFile } from "../../catalog/paths.ts";
import { settingOf } from "../../config/load.ts";
import type { Weakening } from "../../model/checks.ts";
import type { Turn } from "../../model/turn.ts";
import { gitFields } from "../../system/git.ts";
import { describeWeakening } from "../../weakening/describe_weakening.ts";
import type { Task } from "../planning/parse_plan.ts";
import { listedIn } from "../planning/task_files.ts";
import { asksToUpdateTests, deletionTest, endsRed } from "../planning/task_intent.ts";
import type { TaskProgress } from "../progress.ts";
import type { PlanRun } from "../run.ts";

const UNDO = "Undo that, and fix the cause.";
const UNDO_OR_EXPLAIN = 'Undo that or, if the task needs it, leave it and say why after "Doubts:".';

/**
 * Notes each weakening in `state`, for the reviewers and the summary, and gives those that go to a
 * fixer. One that the plan may have called for goes there once. Any other goes until it is undone.
 */
export function judgeShortcuts(
  run: PlanRun,
  task: Task,
  state: TaskProgress,
  weakenings: Weakening[],
  { changes }: Turn,
): { key: string; text: string }[] {
  const isListed = listedIn(task.files, run.project.root, run.folder);
  const mayDelete = mayDeleteTest(run, task);
  const isEnforced = settingOf({ id: "weakened-checks", severity: "critical" }, run.config)
    ?.severity === "critical";
  const seen = state.shortcuts ??= {};
  for (const shortcut of Object.values(seen)) shortcut.fate = "undone";

  return weakenings.flatMap((weakening) => {
    const { kind, file, name, after, blocks } = weakening;
    const key = JSON.stringify([kind, file, name, after]);
    const text = describeWeakening(weakening);
    const shortcut = seen[key] = { text, fixes: seen[key]?.fixes ?? state.fixes, fate: "stays" };
    const isAsked = kind === "test removed" && mayDelete(file) || kind === "stub" && endsRed(task);
    if (isAsked) shortcut.fate = "stays, as the task asks";
    else if (run.progress.accepted.includes(key)) shortcut.fate = "stays, as the person accepted";
    if (!blocks || !isEnforced || shortcut.fate !== "stays") return [];

    const isNewFile = changes.some(({ path, status }) => path === file && status === "added");
    const isExecutors = shortcut.fixes === 0 && isListed(file);
    const mayBeCalledFor = /^(test|expected output) changed/.test(kind)
      ? asksToUpdateTests(task)
      : isExecutors &&
        (kind === "test skipped" ? isNewFile : /^(stub|script|setting|CI|gate)/.test(kind));
    if (mayBeCalledFor && state.fixes > shortcut.fixes) return [];
    return { key, text: `${text}\n${mayBeCalledFor ? UNDO_OR_EXPLAIN : UNDO}` };
  });
}

export function describeShortcuts({ shortcuts = {} }: TaskProgress): string[] {
  return Object.values(shortcuts).map(({ text, fate }) => `${text} (${fate})`);
}

/** The tracked tests that the task says to delete, as absolute paths. */
export async function deletableTests(run: PlanRun, task: Task): Promise<string[]> {
  const { root } = run.project;
  const tracked = await gitFields(root, ["ls-files", "-z"]);
  return tracked.filter(isTestFile).filter(mayDeleteTest(run, task)).map((path) =>
    join(root, path)
  );
}

function mayDeleteTest({ project: { root }, folder }: PlanRun, task: Task) {
  const saysSo = deletionTest(task, listedIn(task.files, folder, folder));
  return (path: string) => saysSo(relative(folder, join(root, path)));
}
