import type { Check } from "../../model/checks.ts";
import type { Folder } from "../_folder.ts";

export const KINDS = ["test", "lint", "typecheck"] as const;
export type Kind = typeof KINDS[number];

/** A check, with what choosing among checks needs to know. */
export interface FoundCheck extends Check {
  ecosystem?: string;
  /** The commands behind `run`, where that only names a script or a target. */
  commands?: string[];
  /** It only calls the checks of a workspace's members, so they run in its place. */
  isSum?: boolean;
  /** Folders whose own checks are enough when nothing else is affected. */
  standIns?: string[];
  /** `run` with `{}` where the ecosystem's units go. */
  narrowed?: string;
  /** The project's own command, which is not fit to run. */
  insteadOf?: string;
  /** Why there is nothing to run. */
  skip?: string;
}

/** A folder of code that others can depend on. */
export interface Unit {
  folder: string;
  /** What others call it. */
  name?: string;
  /** The names of what it is known to depend on. */
  needs?: string[];
}

/** What every command in a package's folder runs with. */
export type Surroundings = Pick<Check, "programFolders" | "env">;

/** A folder with a manifest. */
export interface Package extends Unit, Surroundings {
  ecosystem: string;
  checks: FoundCheck[];
  /** Whether its checks look after a manifest of its own ecosystem in this folder below it. */
  absorbs?(folder: Folder): boolean;
}

export interface Ecosystem {
  name: string;
  /** Matches the name of a file that makes its folder a package. */
  manifest: RegExp;
  /** Matches the paths of its program text. */
  sources?: RegExp;
  /** Whether a root with no manifest holds its code all the same. */
  isLoose?(root: Folder): boolean;
  /** Its name is that of a program whose targets call the tools that other ecosystems find. */
  runsTasks?: boolean;
  /** The package in `folder`, then any that its manifest declares. It starts no process. */
  read(folder: Folder): Package[] | Promise<Package[]>;
  /** Asks the tool what a package consists of. `select` picks a unit on its command line. */
  units?(root: string, check: FoundCheck): Promise<(Unit & { select: string })[]>;
}

export function detected(
  folder: Folder,
  kind: Kind,
  run: string,
  source: string,
  more?: Partial<FoundCheck>,
): FoundCheck {
  // The config gives each check its time.
  const defaults = { detected: true, required: true, timeout: 0 };
  return { name: kind, kind, run, folder: folder.path, source, ...defaults, ...more };
}
