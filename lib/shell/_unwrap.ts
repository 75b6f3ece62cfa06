import { ENVIRONMENT_LAUNCHER } from "../catalog/hot_names.ts";
import { lookUp } from "../text/fields.ts";
import { parseOptions } from "../text/parse_options.ts";
import type { Invocation } from "./types.ts";
import { pathIn, programOf } from "./words.ts";

interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** How many operands of its own come before the command. */
  skip?: number;
  /** With one of these options it runs no command, or writes a file of its own. */
  unless?: string[];
  chdir?: string[];
}

const WRAPPERS: Record<string, Wrapper> = {
  // The words of zsh and fish that run the rest of the command.
  "-": {},
  and: {},
  begin: {},
  not: {},
  or: {},
  repeat: { skip: 1 },
  arch: {},
  builtin: {},
  busybox: {},
  caffeinate: { valued: "-t -w" },
  chronic: {},
  command: { unless: ["-v", "-V"] },
  doas: { valued: "-u -C" },
  env: { valued: "-u --unset -C --chdir -S --split-string -P", chdir: ["-C", "--chdir"] },
  exec: { valued: "-a" },
  flock: { valued: "-w --timeout -E", skip: 1 },
  gtimeout: { valued: "-k --kill-after -s --signal", skip: 1 },
  ionice: { valued: "-c --class -n --classdata" },
  nice: { valued: "-n --adjustment" },
  nocorrect: {},
  noglob: {},
  nohup: {},
  setsid: {},
  stdbuf: { valued: "-i -o -e" },
  sudo: {
    valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t",
    unless: ["-l", "--list", "-e", "--edit"],
    chdir: ["-D", "--chdir"],
  },
  time: { valued: "-f --format -o --output" },
  timeout: { valued: "-k --kill-after -s --signal", skip: 1 },
  unbuffer: {},
};

/** The command that a wrapper such as `env` or `sudo` runs, if this is one. */
export function unwrap({ args, folder, env }: Invocation): Invocation | undefined {
  const program = programOf(args);
  const wrapper = lookUp(WRAPPERS, program);
  if (!wrapper) return inEnvironment({ args, folder, env });
  const { operands, has, value } = parseOptions(args.slice(1), wrapper.valued, true);
  if (has("--help", "--version", ...wrapper.unless ?? [])) return undefined;

  const split = program === "env" && value("-S", "--split-string")?.trim().split(/\s+/) || [];
  const words = [...split, ...operands.slice(wrapper.skip)];
  const start = words.findIndex((word) => !/^(\w+=|-$)/.test(word));
  if (start < 0) return undefined;
  const assigned = words.slice(0, start).map((word) => word.split(/=(.*)/s, 2));
  const chdir = value(...wrapper.chdir ?? []);
  return {
    args: words[start] === "-c" ? ["sh", ...words.slice(start)] : words.slice(start),
    folder: chdir ? pathIn(folder, chdir) : folder,
    env: { ...env, ...Object.fromEntries(assigned) },
  };
}

/** Only `git` and `rm` are unwrapped here: for a check, `uv run` is part of the command. */
function inEnvironment(call: Invocation): Invocation | undefined {
  const start = call.args.findIndex((word) => word === "git" || word === "rm");
  const isRunner = start > 0 && ENVIRONMENT_LAUNCHER.test(call.args.slice(0, start).join(" "));
  return isRunner ? { ...call, args: call.args.slice(start) } : undefined;
}

/** Whether a wrapper leaves a file of its own behind. */
export function wrapperWrites(args: string[]): boolean {
  const program = programOf(args);
  return program === "flock" ||
    program === "time" && parseOptions(args.slice(1), "-f", true).has("-o", "--output");
}
