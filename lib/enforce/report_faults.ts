import { join } from "@std/path";
import type { Scope } from "../project/snapshot.ts";
import { log } from "../state/log.ts";
import { statOf } from "../system/files.ts";
import type { Finding } from "../types.ts";
import { clip } from "./describe_findings.ts";
import type { Fault } from "./gates/find_gates.ts";

/** Tells the person of code that broke, once a session for each version of its file. */
export function reportFaults({ project, session }: Scope, faults: Fault[]): Finding[] {
  return faults.map(({ path, reason }) => {
    const notice = describeFault({ path, reason: reason.replaceAll(`${project.root}/`, "") });
    if (!session.once(`fault ${versionOf(join(project.root, path))}`)) return { broken: true };
    log({ type: "error", message: notice, project: project.root, session: session.id });
    return { notice, broken: true };
  });
}

export function describeFault({ path, reason }: Fault): string {
  return `${path} could not run, so it checked nothing: ${clip(reason, 500)}`;
}

/** Differs once the file has been saved again. */
export function versionOf(file: string): string {
  const stat = statOf(file);
  return `${file} ${stat?.size} ${stat?.mtime?.getTime()}`;
}
