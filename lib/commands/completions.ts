import { UserError } from "../system/user_error.ts";
import { shellQuote } from "../text/shell_quote.ts";
import type { Command, Commands } from "./cli/command.ts";
import { publicCommands } from "./cli/help.ts";

type Listing = (readonly [name: string, command: Command])[];

const SCRIPTS: Record<string, (listing: Listing) => string[]> = { bash, zsh, fish };

/** Takes the list of commands as an argument, since it is in that list itself. */
export function completionsOf(commands: Commands): Command {
  return {
    usage: "bash|zsh|fish",
    summary: "Print shell completions",
    details: 'In ~/.bashrc:                   eval "$(gate completions bash)"\n' +
      'In ~/.zshrc, after compinit:    eval "$(gate completions zsh)"\n' +
      "In ~/.config/fish/config.fish:  gate completions fish | source",
    subcommands: Object.keys(SCRIPTS),
    async run([shell = ""]) {
      if (!Object.hasOwn(SCRIPTS, shell)) {
        throw new UserError("Name a shell: gate completions bash, zsh or fish");
      }
      console.log(SCRIPTS[shell](await publicCommands(commands)).join("\n"));
    },
  };
}

function flagsIn({ flags = {} }: Command): string {
  return [...Object.keys(flags), "help"].map((flag) => `--${flag}`).join(" ");
}

/**
 * Sets `offer` to the words that can stand at `$current`, which follows `$previous` in a call of
 * `$command`. With none, the shell offers files. Bare `gate` takes the first command's flags.
 */
function offer(listing: Listing): string[] {
  const arm = (pattern: string, words: string) => `    ${pattern}) offer='${words}' ;;`;
  return [
    "  local offer=",
    '  case "$command,$previous,$current" in',
    ...listing.flatMap(([name, command]) => [
      arm(`${name},*,-*`, flagsIn(command)),
      ...command.subcommands ? [arm(`${name},${name},*`, command.subcommands.join(" "))] : [],
    ]),
    arm("*,-*", `${flagsIn(listing[0][1])} --version`),
    arm(",*", listing.map(([name]) => name).join(" ")),
    "  esac",
  ];
}

function bash(listing: Listing): string[] {
  return [
    "_gate() {",
    "  local command= previous=${COMP_WORDS[COMP_CWORD-1]} current=${COMP_WORDS[COMP_CWORD]}",
    '  [ "$COMP_CWORD" -gt 1 ] && command=${COMP_WORDS[1]}',
    ...offer(listing),
    '  COMPREPLY=($(compgen -W "$offer" -- "$current"))',
    "}",
    "complete -o default -F _gate gate",
  ];
}

function zsh(listing: Listing): string[] {
  return [
    "_gate() {",
    "  local command= previous=$words[CURRENT-1] current=$words[CURRENT]",
    "  (( CURRENT > 2 )) && command=$words[2]",
    ...offer(listing),
    "  compadd -- ${=offer} || _files",
    "}",
    "compdef _gate gate",
  ];
}

function fish(listing: Listing): string[] {
  const when = (condition: string, help?: string) =>
    `complete -c gate -n '${condition}'${help ? ` -d ${shellQuote(help)}` : ""}`;
  const flagsOf = (condition: string, { flags = {} }: Command) =>
    Object.entries(flags).map(([flag, { help }]) => `${when(condition, help)} -l ${flag}`);
  return [
    "complete -c gate -l help",
    `${when("__fish_use_subcommand")} -l version`,
    ...flagsOf("__fish_use_subcommand", listing[0][1]),
    ...listing.flatMap(([name, command]) => {
      const within = `__fish_seen_subcommand_from ${name}`;
      const words = command.subcommands?.join(" ");
      const first = `${within}; and not __fish_seen_subcommand_from ${words}`;
      return [
        `${when("__fish_use_subcommand", command.summary)} -f -a ${name}`,
        ...words ? [`${when(first)} -f -a '${words}'`] : [],
        ...flagsOf(within, command),
      ];
    }),
  ];
}
