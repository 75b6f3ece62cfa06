export interface Flag {
  help: string;
  /** The name of its value, such as `DAYS`. Without one it is a switch. */
  value?: string;
}

/** A switch that was given is true, and a flag with a value is its text. */
export type Flags = Record<string, string | true | undefined>;

export interface Command {
  /** What follows the command's name, such as `[FILE…]`. */
  usage?: string;
  summary: string;
  /** Further paragraphs for its own `--help`. */
  details?: string;
  flags?: Record<string, Flag>;
  /** Words that can come first, for shell completion. */
  subcommands?: string[];
  /** Gate calls it for its own ends, so the help leaves it out. */
  internal?: boolean;
  /** Returns the exit code, unless that is 0. Bad usage is a thrown `UserError`. */
  run(args: string[], flags: Flags): number | void | Promise<number | void>;
}

export type Commands = Record<string, () => Promise<{ command: Command }>>;

export const DRY_RUN = { "dry-run": { help: "Say what would happen, and do nothing" } };
