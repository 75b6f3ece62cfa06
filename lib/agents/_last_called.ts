// An agent's last call is the time of an empty file, which costs a hook one system call.
import { claim, statePath } from "../state/records.ts";
import { statOf } from "../system/files.ts";

export const CALLS_FOLDER = "called";

export function noteCall(agentId: string): void {
  const file = statePath(CALLS_FOLDER, agentId);
  try {
    Deno.utimeSync(file, new Date(), new Date());
  } catch {
    claim(file);
  }
}

export function lastCalled(agentId: string): Date | undefined {
  return statOf(statePath(CALLS_FOLDER, agentId))?.mtime ?? undefined;
}
