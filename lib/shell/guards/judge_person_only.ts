import { MAX_CONFIG_BYTES } from "../../limits.ts";
import { findProject } from "../../project/find_project.ts";
import { exists, isInside, readText, realPath, statOf } from "../../system/files.ts";
import type { Finding, HookContext } from "../../types.ts";
import { effectsOf, type KnownEffect } from "./_effects_of.ts";
import { mayBeSettings, placesOfGate } from "./may_concern_gate.ts";

type Context = HookContext<"before-tool">;

const ASK = "Leave that to the user: tell them what is in your way.";

export async function judgePersonOnly(context: Context): Promise<Finding[]> {
  const { event } = context;
  if (event.tool.kind === "shell") {
    const { personOnlyCommands } = await import("./_person_only_commands.ts");
    const [command] = await personOnlyCommands(event);
    if (command) return [{ message: `\`${command}\` is not for an agent to run. ${ASK}` }];
  }

  const effects = await effectsOf(event);
  if (!effects.length) return [];
  for (const [name, place] of placesOfGate()) {
    if (effects.some((effect) => changes(effect, place))) {
      return [{ message: `This would change gate's ${name} (${place}). ${ASK}` }];
    }
  }
  const file = await switchedOffIn(effects, context);
  if (!file) return [];
  const message = `This could switch gate's hooks off in ${file}. Change other settings with an ` +
    "edit that keeps gate's entries as they are, or ask the user.";
  return [{ message }];
}

function changes(effect: KnownEffect, place: string): boolean {
  if (effect.kind === "touch" && effect.folder) return false;
  if (effect.kind === "move" && effect.to && isInside(place, effect.to)) return true;
  return isInside(place, effect.path) || takesAway(effect, place) && exists(place);
}

function takesAway(effect: KnownEffect, path: string): boolean {
  if (effect.kind === "remove" && !effect.recursive) return effect.path === path;
  return (effect.kind === "remove" || effect.kind === "move") && isInside(effect.path, path);
}

/** The agent's settings file, if any, that the effects would leave with gate switched off. */
async function switchedOffIn(effects: KnownEffect[], { event, session, project }: Context) {
  const suspects = effects.filter((effect) =>
    mayBeSettings(effect.path) || effect.kind === "move" && mayBeSettings(effect.to ?? "") ||
    takesAway(effect, effect.path) && statOf(effect.path)?.isDirectory && /\/\./.test(effect.path)
  );
  const guard = suspects.length && await event.settingsGuard?.();
  if (!guard) return undefined;
  const { launchFolder } = session;
  const roots = new Set([project.root, launchFolder, findProject(launchFolder).root]);
  return [...roots].flatMap((root) => guard.files(root)).find((file) => {
    const before = textOf(file);
    const after = textAfter(effects, realPath(file), before);
    return after !== before && guard.switchesOff(file, before ?? null, after);
  });
}

/** Null for an absent file, and undefined for text that cannot be known. */
type Text = string | null | undefined;

function textOf(path: string): Text {
  return exists(path) ? readText(path, MAX_CONFIG_BYTES) : null;
}

function textAfter(effects: KnownEffect[], file: string, before: Text): Text {
  const written = new Map<string, Text>([[file, before]]);
  const current = (path: string) =>
    written.has(path) ? written.get(path) : textOf(path) ?? undefined;
  for (const effect of effects) {
    if (effect.kind === "move" && effect.to) {
      written.set(effect.to, effect.to === file ? current(effect.path) : undefined);
    }
    if (takesAway(effect, file)) written.set(file, null);
    if (effect.kind !== "write") continue;
    const { path, append, copyOf } = effect;
    const content = copyOf && path === file ? current(realPath(copyOf)) : effect.content;
    const start = append ? written.get(path) : "";
    written.set(
      path,
      start === undefined || content === undefined ? undefined : (start ?? "") + content,
    );
  }
  return written.get(file);
}
