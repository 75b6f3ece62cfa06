import type { Project } from "../project/find_project.ts";
import type { Change } from "../project/tree.ts";
import type { Check, CheckResult } from "../types.ts";

export interface Selection {
  selected: Check[];
  /** Left out for a change to Markdown alone, or by `paths`. `note` says which. */
  skipped: CheckResult[];
  /** Why these and no others, a line each, for `--dry-run`. */
  reasoning: string[];
}

/** Chooses from `checks` what `changes` can have broken. Undefined changes mean everything. */
export function selectChecks(
  _project: Project,
  checks: Check[],
  _changes: Change[] | undefined,
): Promise<Selection> {
  return Promise.resolve({ selected: checks, skipped: [], reasoning: [] });
}

/** The checks pinned at the prompt, which win, and those that the turn has added since. */
export function mergePinned(_project: Project, pinned: Check[], current: Check[]): Check[] {
  const isPinned = ({ name, folder }: Check) =>
    pinned.some((check) => check.name === name && check.folder === folder);
  return [...pinned, ...current.filter((check) => !isPinned(check))];
}
