import { parseArgs } from "@std/cli";
import { setColorEnabled } from "@std/fmt/colors";
import { closestString } from "@std/text";
import { UserError } from "../system/user_error.ts";
import { VERSION } from "../version.ts";
import type { Command, Commands, Flags } from "./_command.ts";

/** Runs the command that `args` name, and returns its exit code. */
export async function dispatch(args: string[], commands: Commands): Promise<number> {
  setColorEnabled(Deno.stdout.isTerminal() && !Deno.noColor);
  if (["--version", "-V"].includes(args[0])) return print(`gate ${VERSION}`);
  if (args[0] === "help" && args[1]) return await dispatch([args[1], "--help"], commands);
  if (["help", "--help", "-h"].includes(args[0])) {
    return print(await (await import("./_help.ts")).overview(commands));
  }

  const [name, ...rest] = !args.length || args[0].startsWith("-") ? ["check", ...args] : args;
  if (!Object.hasOwn(commands, name)) {
    const nearest = closestString(name || " ", Object.keys(commands));
    throw new UserError(`Unknown command "${name}". Did you mean "${nearest}"? See gate --help.`);
  }
  const { command } = await commands[name]();
  const { words, flags } = parse(name, command, rest);
  if (flags.help) return print((await import("./_help.ts")).helpFor(name, command));
  if (words.length && !command.usage) {
    throw new UserError(`"gate ${name}" takes no argument, but got "${words[0]}"`);
  }
  return await command.run(words, flags);
}

function parse(name: string, command: Command, args: string[]) {
  const known = Object.entries(command.flags ?? {});
  const named = (withValue: boolean) =>
    known.filter(([, { value }]) => !!value === withValue).map(([flag]) => flag);
  const { _: words, ...given } = parseArgs(args, {
    boolean: ["help", ...named(false)],
    string: ["_", ...named(true)],
    alias: { h: "help" },
    unknown(argument, key) {
      if (key === undefined) return true;
      throw new UserError(`Unknown flag "${argument}". See gate ${name} --help.`);
    },
  });
  const empty = named(true).find((flag) => given[flag] === "");
  if (empty) throw new UserError(`--${empty} needs a value. See gate ${name} --help.`);
  const flags = Object.fromEntries(Object.entries(given).filter(([, value]) => value)) as Flags;
  return { words, flags };
}

function print(text: string): number {
  console.log(text);
  return 0;
}
