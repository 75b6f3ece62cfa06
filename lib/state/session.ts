import { join } from "@std/path";
import { nameFor } from "../system/hash.ts";
import { claim, statePath } from "./records.ts";

/** One conversation with an agent, its subagents included. */
export class Session {
  readonly #folder: string;

  constructor(
    /** Undefined when the agent names none. Such calls share a session for each folder. */
    readonly id: string | undefined,
    /** The real path of the folder in which the person started the agent. */
    readonly launchFolder: string,
  ) {
    this.#folder = statePath("sessions", nameFor(id ?? launchFolder));
  }

  path(...parts: string[]): string {
    return join(this.#folder, ...parts);
  }

  /** A path in what this session keeps about the project at `root`. */
  projectPath(root: string, ...parts: string[]): string {
    return this.path("projects", nameFor(root), ...parts);
  }

  /** True the first time that `key` is asked for in this session. */
  once(key: string): boolean {
    return claim(this.path("once", nameFor(key)));
  }
}
