import { join, resolve } from "@std/path";
import { homeFolder, isInside } from "../../system/files.ts";
import type { Places, RegistrableAgent } from "../_agent.ts";

/** One agent's settings: the user's, or with `root` those of that project. */
export interface Target {
  agent: RegistrableAgent;
  root?: string;
}

export function pathIn({ agent, root }: Target, places: Places): string {
  return root ? join(root, places.project) : resolve(agent.setup.folder(), places.user);
}

export function hooksFile(target: Target): string {
  return pathIn(target, target.agent.setup.file);
}

/** The hooks' own file, and the others whose settings can silence them. */
export function settingsFiles(target: Target): string[] {
  const others = target.agent.setup.otherFiles?.[target.root ? "project" : "user"] ?? [];
  return [
    hooksFile(target),
    ...others.map((name) => pathIn(target, { user: name, project: name })),
  ];
}

export function shortPath(path: string): string {
  const home = homeFolder();
  return home !== "/" && isInside(home, path) ? `~${path.slice(home.length)}` : path;
}
