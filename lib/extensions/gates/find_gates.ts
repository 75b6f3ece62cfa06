import { parse } from "@std/jsonc";
import { basename, join } from "@std/path";
import type { Config } from "../../model/config.ts";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import { listFolder, readText } from "../../system/files.ts";
import { messageOf } from "../../system/user_error.ts";
import type { Fault } from "../faults.ts";
import { codeFolders, PAW_CONFIG } from "../locations.ts";

export interface GateFile {
  /** Relative to the root. */
  path: string;
  /** Its file name without `.gate.…`. A module can give itself another id. */
  id: string;
  /** The command that runs it. Without one, gate loads it as a module. */
  runner?: string[];
}

const MODULE = /\.gate\.[cm]?[jt]s$/;
const LOOKS_LIKE_GATE = /\.gate\.\w+$/;

export function findGates(root: string, config: Config): { gates: GateFile[]; faults: Fault[] } {
  const faults: Fault[] = [];
  const runners = Object.entries(config.runners);
  try {
    runners.push(...runnersIn(readText(join(root, PAW_CONFIG), MAX_CONFIG_BYTES)));
  } catch (error) {
    faults.push({ path: PAW_CONFIG, reason: messageOf(error) });
  }

  const paths = codeFolders(root, "gates").flatMap((folder) =>
    listFolder(join(root, folder)).filter((entry) => !entry.isDirectory && entry.name[0] !== ".")
      .map(({ name }) => `${folder}/${name}`)
  );
  const gates = paths.flatMap((path): GateFile[] => {
    const id = basename(path).replace(/(\.gate)?\.\w+$/, "");
    const command = runners.find(([suffix]) => path.endsWith(suffix))?.[1].trim();
    // PAW's wrapper script does nothing but import the gate.
    const imported = command ? /^import$|gateWrapper/.test(command) : MODULE.test(path);
    if (imported) return [{ path, id }];
    if (command) return [{ path, id, runner: command.split(/\s+/) }];
    const suffix = path.match(LOOKS_LIKE_GATE)?.[0];
    if (suffix) faults.push({ path, reason: `"runners" in the config has no entry "${suffix}"` });
    return [];
  });
  return { gates, faults };
}

function runnersIn(text: string | undefined): [string, string][] {
  const runners = text?.trim() ? Object(Object(parse(text)).runners) : {};
  return Object.entries(runners).map(([suffix, command]) => {
    if (typeof command !== "string") throw new Error(`expected a command for "${suffix}"`);
    return [suffix, command];
  });
}
