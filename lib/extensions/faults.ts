import { parse } from "@std/jsonc";
import { join } from "@std/path";
import type { Finding } from "../model/gates.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import type { Scope } from "../model/project.ts";
import { log } from "../state/log.ts";
import { appendRecord, readRecords } from "../state/records.ts";
import { readText, versionOf } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { messageOf } from "../system/user_error.ts";
import { type Fields, fieldsOf } from "../text/fields.ts";
import { clip } from "../text/wording.ts";

/** Project code that did not run. */
export interface Fault {
  /** Relative to the root. */
  path: string;
  reason: string;
  timedOut?: boolean;
}

/** After this many timeouts in a session, code is not waited for again until it is changed. */
const MAX_TIMEOUTS = 2;

/** Tells the person of code that broke, once a session for each version of its file. */
export function reportFaults(scope: Scope, faults: Fault[]): Finding[] {
  const { project: { root }, session } = scope;
  return faults.map(({ path, reason, timedOut }) => {
    if (timedOut) appendRecord(timeoutsPath(scope, path), {});
    const givenUp = timedOut && keepsHanging(scope, path);
    if (!session.once(`fault ${versionOf(join(root, path))}`) && !givenUp) return { broken: true };
    const notice = givenUp
      ? `${path} keeps running out of time, so this session skips it until it is changed.`
      : describeFault({ path, reason: reason.replaceAll(`${root}/`, "") });
    return { ...loggedNotice(scope, "error", notice), broken: true };
  });
}

export function keepsHanging(scope: Scope, path: string): boolean {
  return readRecords(timeoutsPath(scope, path)).length >= MAX_TIMEOUTS;
}

export function describeFault({ path, reason }: Fault): string {
  return `${path} could not run, so it checked nothing: ${clip(reason, 500)}`;
}

function timeoutsPath({ project, session }: Scope, path: string): string {
  return session.path("timeouts", nameFor(versionOf(join(project.root, path))));
}

/** A finding for the person alone. The log keeps it too, since few agents show every notice. */
export function loggedNotice(scope: Scope, type: "error" | "bypass" | "gate", notice: string) {
  log({ type, message: notice, project: scope.project.root, session: scope.session.id });
  return { notice };
}

/** What `read` finds in another tool's JSONC file. A file that it refuses is a fault. */
export function readSettingsFile<T>(
  root: string,
  path: string,
  read: (settings: Fields) => T[],
): { entries: T[]; faults: Fault[] } {
  try {
    const text = readText(join(root, path), MAX_CONFIG_BYTES)?.trim();
    return { entries: read(fieldsOf(text && parse(text))), faults: [] };
  } catch (error) {
    return { entries: [], faults: [{ path, reason: messageOf(error) }] };
  }
}
