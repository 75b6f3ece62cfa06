export interface FindAction {
  /** A `find` that only prints, with `-print0`, the paths that reach this action. */
  search: string[];
  /** With `{}` for the path. */
  command: string[];
  /** One run takes all the paths. */
  together: boolean;
  inOwnFolder: boolean;
}

const MAX_ACTIONS = 8;

/** The commands that a `find` runs. `-delete` counts as `rm -d`. */
export function findActions(args: string[]): FindAction[] {
  const kept: string[] = [];
  const actions: (Omit<FindAction, "search"> & { at: number })[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    const at = kept.length;
    if (word === "-delete") {
      actions.push({ at, command: ["rm", "-d", "--", "{}"], together: true, inOwnFolder: false });
      kept.push("-true");
    } else if (/^-(exec|ok)(dir)?$/.test(word)) {
      const start = index + 1;
      while (index < args.length && !endsCommand(args, index)) index++;
      const [command, together] = [args.slice(start, index), args[index] === "+"];
      actions.push({ at, command, together, inOwnFolder: word.endsWith("dir") });
      // What follows a command that is used as a test depends on its outcome.
      kept.push(/^(grep|rg|test|\[)$/.test(command[0]) ? "-unknown" : "-true");
    } else kept.push(/^-(print0?|ls)$/.test(word) ? "-true" : word);
  }
  const searches = actions.slice(0, MAX_ACTIONS).map(({ at }) => kept.with(at, "-print0"));
  return actions.map((action, index) => ({
    ...action,
    search: searches[index] ?? ["find", "-unknown"],
  }));
}

function endsCommand(args: string[], index: number): boolean {
  return args[index] === ";" || args[index] === "+" && args[index - 1] === "{}";
}
