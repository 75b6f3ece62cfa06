import { join } from "@std/path";
import type { Session } from "../model/project.ts";
import { nameFor } from "../system/hash.ts";
import { claim, statePath } from "./records.ts";

export function openSession(id: string | undefined, launchFolder: string): Session {
  const folder = statePath("sessions", nameFor(id ?? launchFolder));
  const path = (...parts: string[]) => join(folder, ...parts);
  return {
    id,
    launchFolder,
    path,
    projectPath: (root, ...parts) => path("projects", nameFor(root), ...parts),
    once: (key) => claim(path("once", nameFor(key))),
  };
}
