import type { SettingsGuard } from "../model/events.ts";
import { realPath } from "../system/files.ts";
import { fieldsOf } from "../text/fields.ts";
import type { RegistrableAgent } from "./_agent.ts";
import { gateHooks, sameEntry } from "./setup/_entries.ts";
import { readSettings, reasonsToDrop } from "./setup/_read_settings.ts";
import { settingsFiles } from "./setup/_target.ts";
import { registrableAgents } from "./setup/choose_agents.ts";

/** Knows every agent's settings, since one agent can edit those of another. */
export async function settingsGuard(): Promise<SettingsGuard> {
  const agents = await registrableAgents();
  const owners = new Map<string, RegistrableAgent>();
  function files(root?: string): string[] {
    for (const agent of agents) {
      for (const path of [...settingsFiles({ agent }), ...settingsFiles({ agent, root })]) {
        owners.set(path, agent).set(realPath(path), agent);
      }
    }
    return [...owners.keys()];
  }
  const ownerOf = (path: string) =>
    owners.get(path) ??
      agents.find((agent) => settingsFiles({ agent, root: "/" }).some((end) => path.endsWith(end)));
  files();
  return {
    files,
    switchesOff(path, before, after) {
      const agent = ownerOf(path);
      return !!agent && (after === undefined || silences(agent, path, before ?? "", after ?? ""));
    },
  };
}

function silences({ setup }: RegistrableAgent, path: string, before: string, after: string) {
  const [old, next] = [readSettings(path, before), readSettings(path, after)];
  const known = setup.silencers?.(old) ?? [];
  if (setup.silencers?.(next).some((silencer) => !known.includes(silencer))) return true;
  // Codex keeps the person's approvals here, and runs no hook without one.
  if (!sameEntry(fieldsOf(old.hooks).state, fieldsOf(next.hooks).state)) return true;

  const [had, has] = [gateHooks(old), gateHooks(next)];
  if (!had.length) return false;
  if (reasonsToDrop(setup, after).length && !reasonsToDrop(setup, before).length) return true;
  return !had.every((hook) =>
    has.some(({ event, entry, indexes }) =>
      event === hook.event && sameEntry(entry, hook.entry) &&
      // An approval is for a hook in its place.
      (!setup.approved || sameEntry(indexes, hook.indexes))
    )
  );
}
