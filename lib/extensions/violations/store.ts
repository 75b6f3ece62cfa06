import { join } from "@std/path";
import type { Scope } from "../../model/project.ts";
import { readRecord, recordsIn, statePath, writeRecord } from "../../state/records.ts";
import { listFolder, remove } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import type { GateFinding } from "../gates/findings.ts";
import { sharedViolationFolder, violationFolder, violationRecords } from "../locations.ts";

/** A critical finding that a session brought in. */
export interface Violation extends GateFinding {
  /** When it was first found. */
  since: number;
  /** The subagent that brought it in, which alone is held to it while it works. */
  subagent?: string;
  /** That subagent has finished, so the main agent is held to it. */
  inherited?: boolean;
}

/** What the gates said when they last looked at a file that this session changed. */
export interface ExaminedFile {
  at: number;
  /** The gates' stamp. Empty when one of them broke, so that they look again. */
  stamp: string;
  text: string;
  /** Includes those that a directive covers or that have since been fixed from outside. */
  own: Violation[];
  old: GateFinding[];
  warnings: GateFinding[];
}

/** The violations that stand because of a change to one file. They can lie in other files. */
export interface ViolationRecord extends Pick<ExaminedFile, "at" | "stamp" | "old"> {
  /** Where this record is stored. */
  path: string;
  examinedPath: string;
  root: string;
  file: string;
  /** Files that changed with it, any of which can be the cause of a violation in a third. */
  suspects?: string[];
  sessionId?: string;
  violations: Violation[];
}

/** The text is a copy of the file, on which the gates may run again. */
const WITH_EXACT_TEXT = { exact: ["text"] };

export function readExamined(scope: Scope, file: string): ExaminedFile | undefined {
  return readRecord(examinedPath(scope, file));
}

export function readStanding(scope: Scope, file: string): ViolationRecord | undefined {
  return readRecord(standingPath(scope, file));
}

/** Violations are written first: if the hook is killed in between, the file is examined again. */
export function storeExamined(
  scope: Scope,
  file: string,
  examined: ExaminedFile,
  stand: Pick<ViolationRecord, "violations" | "suspects">,
) {
  const { at, stamp, old } = examined;
  const standing: ViolationRecord = {
    path: standingPath(scope, file),
    examinedPath: examinedPath(scope, file),
    root: scope.project.root,
    file,
    sessionId: scope.session.id,
    ...stand,
    ...{ at, stamp, old },
  };
  save(standing);
  writeRecord(standing.examinedPath, examined, WITH_EXACT_TEXT);
}

/** Replaces a record's violations, unless a newer edit has replaced the record meanwhile. */
export function updateViolations(
  standing: ViolationRecord,
  violations: Violation[],
): ViolationRecord {
  const updated = { ...standing, violations };
  if (readRecord<ViolationRecord>(standing.path)?.at === standing.at) save(updated);
  return updated;
}

/** Clears a record for good: its violations count as old findings from now on. */
export function pardon({ path, examinedPath }: ViolationRecord): boolean {
  const examined = readRecord<ExaminedFile>(examinedPath);
  if (examined) {
    writeRecord(
      examinedPath,
      { ...examined, own: [], old: [...examined.old, ...examined.own] },
      WITH_EXACT_TEXT,
    );
  }
  return remove(path);
}

/** This session's records, in any project, and those of no session in this one. */
export function standingFor(scope: Scope): ViolationRecord[] {
  return readAll(violationRecords(scope));
}

/** The records of every session in the project at `root`. */
export function standingIn(root: string): ViolationRecord[] {
  const sessions = listFolder(statePath("sessions"))
    .map(({ name }) => statePath("sessions", name, "violations"));
  return readAll([sharedViolationFolder(root), ...sessions].flatMap(recordsIn))
    .filter((standing) => standing.root === root);
}

/** The records' violations, with absolute paths for those outside the project at `root`. */
export function violationsOf(records: ViolationRecord[], root: string): Violation[] {
  return records.flatMap((record) =>
    record.root === root
      ? record.violations
      : record.violations.map((one) => ({ ...one, file: join(record.root, one.file) }))
  );
}

function readAll(paths: string[]): ViolationRecord[] {
  return paths.flatMap((path) => {
    const standing = readRecord<ViolationRecord>(path);
    return standing?.violations ? { ...standing, path } : [];
  }).sort((a, b) => a.file < b.file ? -1 : 1);
}

function save(standing: ViolationRecord): void {
  if (standing.violations.length) writeRecord(standing.path, standing);
  else remove(standing.path);
}

function standingPath(scope: Scope, file: string): string {
  return join(violationFolder(scope), `${nameFor(join(scope.project.root, file))}.json`);
}

function examinedPath({ session, project }: Scope, file: string): string {
  return session.projectPath(project.root, "examined", `${nameFor(file)}.json`);
}
