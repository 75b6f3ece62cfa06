import { basename } from "@std/path";
import type { ToolCall } from "../../lib/model/events.ts";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { effectsOf, FileTexts, type KnownEffect } from "../../lib/shell/effects_of.ts";
import { exists, isInside, realPath, statOf } from "../../lib/system/files.ts";
import { mayBeSettings, placesOfGate } from "./may_concern_gate.ts";

type Context = HookContext<"before-tool">;

const LEAVE_IT = "Leave that to the user: tell them what is in your way.";

export async function judgePersonOnly(context: Context): Promise<Finding[]> {
  const { event } = context;
  if (event.tool.kind === "shell") {
    const { personOnlyCommands } = await import("./commands.ts");
    const [command] = await personOnlyCommands(event);
    if (command) return [{ message: `\`${command}\` is not for an agent to run. ${LEAVE_IT}` }];
  }

  const effects = await effectsOf(event);
  if (!effects.length) return [];
  for (const [name, place] of placesOfGate()) {
    if (effects.some((effect) => changes(effect, place))) {
      return [{ message: `This would change gate's ${name} (${place}). ${LEAVE_IT}` }];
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
  if (isInside(place, effect.path)) return true;
  // Gate may be reached through a symlink, which is as good as the thing itself.
  const isLink = basename(effect.path) === "gate" && realPath(effect.path) === place;
  return isLink || takesAway(effect, place) && exists(place);
}

function takesAway(effect: KnownEffect, path: string): boolean {
  if (effect.kind === "remove" && !effect.recursive) return effect.path === path;
  return (effect.kind === "remove" || effect.kind === "move") && isInside(effect.path, path);
}

/** The agent's settings file, if any, that the effects would leave with gate switched off. */
async function switchedOffIn(effects: KnownEffect[], { event, session, project }: Context) {
  const suspects = effects.filter((effect) =>
    mayBeSettings(effect.path) || effect.kind === "move" && mayBeSettings(effect.to ?? "") ||
    takesAway(effect, effect.path) && /\/\./.test(effect.path) && statOf(effect.path)?.isDirectory
  );
  const guard = suspects.length && await event.settingsGuard?.();
  if (!guard) return undefined;
  const texts = new FileTexts();
  for (const effect of effects) texts.play(effect);
  const { launchFolder } = session;
  const roots = new Set([project.root, launchFolder, findProject(launchFolder).root]);
  return [...roots].flatMap((root) => guard.files(root)).find((file) => {
    const real = realPath(file);
    const before = new FileTexts().of(real) ?? null;
    const losesFolder = effects.some((effect) =>
      effect.path !== real && (takesAway(effect, real) || takesAway(effect, file))
    );
    const after = losesFolder ? null : texts.of(real);
    if (after === before || after === undefined && !speaksOfHooks(event.tool)) return false;
    return guard.switchesOff(file, before, after);
  });
}

/** Where the new text cannot be known, as after `jq` or `sed`, the words of the change decide. */
function speaksOfHooks(tool: ToolCall): boolean {
  const change = tool.kind === "shell"
    ? tool.command
    : JSON.stringify(tool.kind === "edit" && tool.edits.map(({ replacements }) => replacements));
  const words = change.split(/\s+/).map((word) => mayBeSettings(word) ? basename(word) : word);
  return words.some((word) => /hook|disable|enabled\b|\b(gate|anvil)(\b|_)/i.test(word));
}
