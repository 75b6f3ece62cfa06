// Every hook loads this. It keeps ordinary edits from loading the guard itself.
import { dirname } from "@std/path";
import { userConfigPath } from "../../lib/config/load.ts";
import type { FileEdit } from "../../lib/model/events.ts";
import { statePath } from "../../lib/state/records.ts";
import { isInside, realPath } from "../../lib/system/files.ts";
import { selfCommand } from "../../lib/system/self.ts";

/** Gate's program, or when it runs from source its main module. */
export function ownProgram(): string {
  return realPath(selfCommand().at(-1)!);
}

/** The real paths that only the person may change. The config file can be a link to elsewhere. */
export function placesOfGate(): [name: string, path: string][] {
  return [
    ["user-level config", realPath(userConfigPath())],
    ["user-level config", realPath(dirname(userConfigPath()))],
    ["state", realPath(statePath())],
    ["program", ownProgram()],
  ];
}

/** Agents keep settings in dot-folders. One that is moved or linked still keeps its name. */
export function mayBeSettings(path: string): boolean {
  if (/\/(plugins|extensions)\/gate\.js$/.test(path)) return true;
  return /\.(json|toml)$/.test(path) && /\/(\.|(settings|config|hooks|gate)[^/]*$)/.test(path);
}

export function mayConcernGate({ path, movedFrom, deleted }: FileEdit): boolean {
  if (movedFrom || deleted || mayBeSettings(path)) return true;
  return placesOfGate().some(([, place]) => isInside(place, path));
}
