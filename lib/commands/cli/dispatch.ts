import { parseArgs } from "@std/cli";
import { setColorEnabled } from "@std/fmt/colors";
import { closestString, levenshteinDistance } from "@std/text";
import { VERSION } from "../../model/version.ts";
import { UserError } from "../../system/user_error.ts";
import type { Command, Commands, Flags } from "./command.ts";

/** Runs the command that `args` name. */
export async function dispatch(args: string[], commands: Commands): Promise<number | void> {
  setColorEnabled(Deno.stdout.isTerminal() && !Deno.noColor);
  if (["version", "--version", "-V", "-v"].includes(args[0])) return console.log(`gate ${VERSION}`);
  if (args[0] === "help" && args[1]) return await dispatch([args[1], "--help"], commands);
  if (["help", "--help", "-h"].includes(args[0])) {
    return console.log(await (await import("./help.ts")).overview(commands));
  }

  // Switches may come first, as in `gate --dry-run install`.
  const at = args.findIndex((argument, index) =>
    !argument.startsWith("-") && args[index - 1] !== "--since"
  );
  const [name, rest] = at < 0 ? ["check", args] : [args[at], args.toSpliced(at, 1)];
  if (!Object.hasOwn(commands, name)) {
    const nearest = suggestion(name, Object.keys(commands));
    throw new UserError(`Unknown command "${name}".${nearest} See gate --help.`);
  }
  const { command } = await commands[name]();
  const { words, flags } = parse(name, command, rest);
  if (flags.help) return console.log((await import("./help.ts")).helpFor(name, command));
  if (words.length && !command.usage) {
    throw new UserError(`"gate ${name}" takes no argument, but got "${words[0]}"`);
  }
  return await command.run(words, flags);
}

function parse(name: string, command: Command, args: string[]) {
  const known = Object.entries(command.flags ?? {});
  const named = (withValue: boolean) =>
    known.filter(([, { value }]) => !!value === withValue).map(([flag]) => flag);
  const refuse = (what: string) => new UserError(`${what} See gate ${name} --help.`);
  const { _: words, ...given } = parseArgs(args, {
    boolean: ["help", ...named(false)],
    string: ["_", ...named(true)],
    alias: { h: "help" },
    unknown(argument, key) {
      if (key === undefined) return true;
      const flags = [...known.map(([flag]) => `--${flag}`), "--help"];
      throw refuse(`Unknown flag "${argument}".${suggestion(`--${key}`, flags)}`);
    },
  });
  for (const flag of named(true)) {
    if (given[flag] === "") throw refuse(`--${flag} needs a value.`);
    const own = args.slice(0, [...args, "--"].indexOf("--"));
    const uses = own.filter((argument) => argument.split("=")[0] === `--${flag}`);
    if (uses.length > 1) throw refuse(`--${flag} can be given only once.`);
  }
  const flags = Object.fromEntries(Object.entries(given).filter(([, value]) => value)) as Flags;
  return { words, flags };
}

function suggestion(word: string, known: string[]): string {
  const nearest = closestString(word || " ", known);
  return levenshteinDistance(word, nearest) <= 2 ? ` Did you mean "${nearest}"?` : "";
}
