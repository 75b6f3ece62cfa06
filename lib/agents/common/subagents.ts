// Some clients give a subagent a session of its own. Its work belongs to the person's session.
import { readRecord, writeRecord } from "../../state/records.ts";
import { openSession } from "../../state/session.ts";
import type { HookCall } from "./adapter.ts";

const linkFile = (id: string) => openSession(id, "/").path("root.json");

/** The person's session that `id` has been linked to. */
export function rootSessionOf(id?: string): string | undefined {
  return id ? readRecord<{ root: string }>(linkFile(id))?.root : undefined;
}

/** Links `id` to the person's session above `parent`, which can be a subagent too. Gives that. */
export function linkSession({ dryRun }: HookCall, id: string, parent: string): string {
  const root = parent === id ? id : rootSessionOf(parent) ?? parent;
  if (!dryRun && rootSessionOf(id) !== root) writeRecord(linkFile(id), { root });
  return root;
}
