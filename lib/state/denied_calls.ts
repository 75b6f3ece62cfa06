// The last call that a guard denied, and the person's leave for it to go through once.
import type { Scope } from "../model/project.ts";
import { remove } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import { log } from "./log.ts";
import { projectStatePath, readRecord, statePath, writeRecord } from "./records.ts";

export interface DeniedCall {
  /** The same only for the same call in the same folder. */
  key: string;
  /** The command, or the tool and its files. */
  summary: string;
  reason: string;
  at: number;
}

const VALID_MS = 60 * 60 * 1000;
const FILE = "denied.json";
const grantPath = (key: string) => statePath("allowed", key);

/** `roots` are the projects in which the person may type `gate allow`. */
export function noteDenial({ session }: Scope, roots: string[], call: DeniedCall): void {
  const paths = [session.path(FILE), ...roots.map((root) => projectStatePath(root, FILE))];
  for (const path of new Set(paths)) writeRecord(path, call);
}

/** The last denial of the past hour: in the session where one is given, or else in the project. */
export function lastDenial({ session, project }: Pick<Scope, "project"> & Partial<Scope>) {
  const call = readRecord<DeniedCall>(session?.path(FILE) ?? projectStatePath(project.root, FILE));
  return call && Date.now() - call.at < VALID_MS ? call : undefined;
}

/** Lets the call through once, and returns what to tell the person. */
export function allowCall(root: string, { key, summary }: DeniedCall): string {
  if (!writeRecord(grantPath(key), { expires: Date.now() + VALID_MS })) {
    throw new UserError(`Cannot record that the call is allowed: ${statePath()} is not writable`);
  }
  log({ type: "bypass", project: root, message: `Allowed once: ${summary}` });
  return `Allowed once, within the hour: ${summary}`;
}

/** Whether the person has allowed this call. Only one caller can take that. */
export function takeAllowance(key: string): boolean {
  const grant = readRecord<{ expires: number }>(grantPath(key));
  return grant !== undefined && remove(grantPath(key)) && grant.expires > Date.now();
}
