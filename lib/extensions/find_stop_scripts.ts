import { parse } from "@std/jsonc";
import { join } from "@std/path";
import type { Config } from "../model/config.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { readText } from "../system/files.ts";
import { messageOf } from "../system/user_error.ts";
import type { Fault } from "./faults.ts";
import { CODETYPER_HOOKS } from "./locations.ts";

type StopScript = Config["stopScripts"][number];

/** Those of gate's config, then those of codetyper's file in the project. */
export function findStopScripts(
  root: string,
  config: Config,
): { scripts: StopScript[]; faults: Fault[] } {
  const all = [...config.stopScripts];
  const faults: Fault[] = [];
  try {
    all.push(...codetyperScripts(readText(join(root, CODETYPER_HOOKS), MAX_CONFIG_BYTES)));
  } catch (error) {
    faults.push({ path: CODETYPER_HOOKS, reason: messageOf(error) });
  }
  const distinct = [...Map.groupBy(all, ({ script }) => join(script)).values()].map(([one]) => one);
  return { scripts: distinct.filter(({ enabled }) => enabled !== false), faults };
}

/** `hooks` is either a list of entries that name their event, or an object of lists by event. */
function codetyperScripts(text: string | undefined): StopScript[] {
  const { hooks = [] } = Object(text?.trim() && parse(text));
  const entries: unknown = Array.isArray(hooks)
    ? hooks.filter((entry) => entry?.event === "Stop")
    : hooks?.Stop ?? [];
  if (Array.isArray(entries) && entries.every((entry) => typeof entry?.script === "string")) {
    return entries;
  }
  throw new Error('expected each Stop hook to have a "script"');
}
