// The failures with which an agent paused. They stay its own in its next turn that changes files.
import type { CheckResult, Failure } from "../model/checks.ts";
import type { Scope } from "../model/project.ts";
import type { Change } from "../model/turn.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { remove } from "../system/files.ts";
import { keyOf, wholeOf } from "./label.ts";

export interface Owed {
  /** By the check's key, the failures' names. None stands for a failure that was not read. */
  failures: Record<string, string[]>;
  /** The files that the paused turns changed, so that their checks run again. */
  paths: string[];
}

export function readOwed(scope: Scope): Owed | undefined {
  return readRecord(owedPath(scope));
}

export function owedName({ file, name }: Failure): string {
  return `${file} ${name}`;
}

/** Replaces what is owed with the turn's own failures among `results`. */
export function recordOwed(scope: Scope, results: CheckResult[], changes: Change[]): void {
  const own = results.filter(({ blame }) => blame?.fresh);
  const paths = [...new Set([...readOwed(scope)?.paths ?? [], ...changes.map(({ path }) => path)])];
  const failures = own.map((
    { check, blame },
  ) => [keyOf(wholeOf(check)), blame!.failures.map(owedName)]);
  if (own.length) writeRecord(owedPath(scope), { failures: Object.fromEntries(failures), paths });
  else remove(owedPath(scope));
}

function owedPath({ session, project }: Scope): string {
  return session.projectPath(project.root, "owed.json");
}
