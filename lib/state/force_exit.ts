import type { Session } from "../model/project.ts";
import { remove } from "../system/files.ts";
import { log } from "./log.ts";
import { mustWriteRecord, projectStatePath, readRecord } from "./records.ts";

interface ForceExit {
  reason: string;
  expires: number;
}

const VALID_MS = 60 * 60 * 1000;
/** One that is typed in a session is that session's alone. One from a terminal is anyone's. */
const fileFor = (root: string, session?: Session) =>
  session
    ? session.projectPath(root, "force-exit.json")
    : projectStatePath(root, "force-exit.json");

/** Lets the next stop in the project through, and returns what to tell the person. */
export function grantForceExit(root: string, reason: string, session?: Session): string {
  mustWriteRecord(
    fileFor(root, session),
    { reason, expires: Date.now() + VALID_MS },
    "record the force exit",
  );
  log({ type: "bypass", project: root, message: `Force exit granted: ${reason}` });
  return `The next stop in ${root} goes through unchecked, once and within the hour.`;
}

export function pendingForceExit(root: string, session?: Session): ForceExit | undefined {
  const grant = readRecord<ForceExit>(fileFor(root, session));
  return grant && grant.expires > Date.now() ? grant : undefined;
}

/** The reason of a standing grant, which only one caller can take. */
export function takeForceExit(root: string, session: Session): string | undefined {
  for (const owner of [session, undefined]) {
    const grant = pendingForceExit(root, owner);
    if (grant && remove(fileFor(root, owner))) return grant.reason;
  }
}
