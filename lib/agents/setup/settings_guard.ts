import type { SettingsGuard } from "../../model/events.ts";
import { realPath } from "../../system/files.ts";
import { type AgentSetup, settingsFiles } from "../common/setup.ts";
import { gateHooks, sameEntry } from "./_entries.ts";
import { readSettings, reasonsToDrop } from "./_settings_file.ts";
import { AGENTS } from "./agents.ts";

/** The guard knows every agent's settings, since one agent can edit those of another. */
export function settingsGuard(): SettingsGuard {
  const owners = new Map<string, AgentSetup>();
  function files(root?: string): string[] {
    for (const agent of AGENTS) {
      for (const path of [...settingsFiles({ agent }), ...settingsFiles({ agent, root })]) {
        owners.set(path, agent).set(realPath(path), agent);
      }
    }
    return [...owners.keys()];
  }
  const ownerOf = (path: string) =>
    owners.get(path) ??
      AGENTS.find((agent) => settingsFiles({ agent, root: "/" }).some((end) => path.endsWith(end)));
  files();
  return {
    files,
    switchesOff(path, before, after) {
      const agent = ownerOf(path);
      return !!agent && (after === undefined || silences(agent, path, before ?? "", after ?? ""));
    },
  };
}

function silences(agent: AgentSetup, path: string, before: string, after: string) {
  const [old, next] = [readSettings(path, before), readSettings(path, after)];
  const known = agent.silencers?.(old) ?? [];
  if (agent.silencers?.(next).some((silencer) => !known.includes(silencer))) return true;
  if (agent.revokes?.(old, next)) return true;

  const [had, has] = [gateHooks(old), gateHooks(next)];
  if (!had.length) return false;
  if (agent.bridge) return before !== after;
  if (reasonsToDrop(agent, after).length && !reasonsToDrop(agent, before).length) return true;
  return !had.every((hook) =>
    has.some(({ event, entry, indexes }) =>
      event === hook.event && sameEntry(entry, hook.entry) &&
      // An approval is for a hook in its place.
      (!agent.approved || sameEntry(indexes, hook.indexes))
    )
  );
}
