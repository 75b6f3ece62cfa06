// The checks that were last found, so that a prompt need not load the catalogue or parse anything.
import { isAbsolute, join, resolve } from "@std/path";
import type { Check } from "../../model/checks.ts";
import type { Config } from "../../model/config.ts";
import type { Project } from "../../model/project.ts";
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { statOf } from "../../system/files.ts";
import { Folder, rootFolder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { selfCommand } from "../../system/self.ts";
import { searchPath } from "../../system/which.ts";
import type { Found } from "./found.ts";

interface Remembered {
  key: string;
  stamps: Found["stamps"];
  checks: Check[];
}

/** A file this young could change again without getting another time. */
const CLOCK_TICK_MS = 20;
/** The variables that say where tools and their files are. Others differ from session to session. */
const PLACE_VARIABLE = /(PATH|HOME|_DIR|_ENV|ENVIRONMENT|CACHE|TOOLCHAIN)$/;

/** The project's root, which notes in `stamps` all that is listed or read through it. */
export function watchedRoot(
  root: string,
  stamps: Found["stamps"],
  texts?: Map<string, string | null>,
): Folder {
  const { files } = rootFolder(root, texts);
  const noting = <T>(look: (path: string) => T) => (path: string): T => {
    stamps[join(root, path)] ??= stampOf(join(root, path));
    return look(path);
  };
  return new Folder({ root, list: noting(files.list), read: noting(files.read) });
}

export function rememberChecks(project: Project, config: Config, found: Found): void {
  // Which programs are installed decides some of the checks.
  const programs = [
    ...selfCommand().filter((word) => isAbsolute(word)),
    ...searchPath(),
    ...found.packages.flatMap(({ programFolders = [] }) => programFolders).map((folder) =>
      resolve(project.root, folder)
    ),
  ];
  const stamps = {
    ...found.stamps,
    ...Object.fromEntries(programs.map((path) => [path, stampOf(path)])),
  };
  const record = { key: keyOf(config), stamps, checks: found.checks };
  writeRecord(pathOf(project), record, { exact: ["stamps", "checks"] });
}

/** Undefined when anything that they were found from has changed. */
export function recallChecks(project: Project, config: Config): Check[] | undefined {
  const { key, stamps = {}, checks } = readRecord<Remembered>(pathOf(project)) ?? {};
  const isCurrent = key === keyOf(config) &&
    Object.entries(stamps).every(([path, stamp]) => stamp === stampOf(path));
  return isCurrent ? checks : undefined;
}

function stampOf(path: string): string {
  const { mtime, size, ino, mode } = statOf(path) ?? {};
  const isSettled = !mtime || Date.now() - mtime.getTime() > CLOCK_TICK_MS;
  return isSettled ? `${mtime?.getTime()} ${size} ${ino} ${mode}` : crypto.randomUUID();
}

function keyOf({ checks, defaultTimeout }: Config): string {
  const places = Object.entries(Deno.env.toObject()).filter(([name]) => PLACE_VARIABLE.test(name));
  return nameFor(JSON.stringify([checks, defaultTimeout, places.sort()]));
}

function pathOf({ root }: Project): string {
  return projectStatePath(root, "found.json");
}
