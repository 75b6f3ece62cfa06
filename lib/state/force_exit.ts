import { remove } from "../system/files.ts";
import { log } from "./log.ts";
import { mustWriteRecord, projectStatePath, readRecord } from "./records.ts";

interface ForceExit {
  reason: string;
  expires: number;
}

const VALID_MS = 60 * 60 * 1000;
const fileFor = (root: string) => projectStatePath(root, "force-exit.json");

/** Lets the next stop in the project through, and returns what to tell the person. */
export function grantForceExit(root: string, reason: string): string {
  mustWriteRecord(
    fileFor(root),
    { reason, expires: Date.now() + VALID_MS },
    "record the force exit",
  );
  log({ type: "bypass", project: root, message: `Force exit granted: ${reason}` });
  return `The next stop in ${root} goes through unchecked, once and within the hour.`;
}

export function pendingForceExit(root: string): ForceExit | undefined {
  const grant = readRecord<ForceExit>(fileFor(root));
  return grant && grant.expires > Date.now() ? grant : undefined;
}

/** The reason of a standing grant, which only one caller can take. */
export function takeForceExit(root: string): string | undefined {
  const grant = pendingForceExit(root);
  return grant && remove(fileFor(root)) ? grant.reason : undefined;
}
