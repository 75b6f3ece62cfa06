import { basename } from "@std/path";
import { listFolder } from "../../system/files.ts";
import { isExecutable } from "../../system/which.ts";
import type { Folder } from "../_folder.ts";

/**
 * The call of a Maven or Gradle wrapper script. Undefined when there is none, or when it would
 * first download the release that its `properties` file names into the folder `downloads`.
 */
export function wrapperCall(folder: Folder, script: string, properties: string, downloads: string) {
  if (!folder.has(script)) return undefined;
  const url = folder.read(properties).match(/^distributionUrl\s*=\s*(\S+)/m)?.[1];
  const release = url && basename(url).replace(/(-bin|-all)?\.(zip|tar\.gz)$/, "");
  const isAtHand = !release ||
    listFolder(downloads).some(({ name }) => name.replace(/-(bin|all)$/, "") === release);
  if (!isAtHand) return undefined;
  return isExecutable(folder.absolute(script)) ? `./${script}` : `sh ${script}`;
}
