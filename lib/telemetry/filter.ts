import { basename } from "@std/path";

/** Which events and log entries count. */
export interface Filter {
  /** In milliseconds since 1970. */
  since?: number;
  /** The path of a project's main checkout, or the name of that folder. */
  project?: string;
}

export function isOfProject(path: string, { project }: Filter): boolean {
  return project === undefined || project === path || project === basename(path);
}
