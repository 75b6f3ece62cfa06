import { shellQuote } from "../system/shell_quote.ts";
import { UserError } from "../system/user_error.ts";
import type { Command, Commands } from "./_command.ts";
import { publicCommands } from "./_help.ts";

type Listing = [name: string, command: Command][];

const SCRIPTS: Record<string, (listing: Listing) => string[]> = { bash, zsh, fish };

/** It is given the list that it is part of. */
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
      return 0;
    },
  };
}

function wordsAfter({ subcommands = [], flags = {} }: Command): string {
  return [...subcommands, ...[...Object.keys(flags), "help"].map((flag) => `--${flag}`)].join(" ");
}

/** Sets `offer` to the words that can come next. Bare `gate` takes the first command's flags. */
function offer(listing: Listing, commandWord: string): string[] {
  const first = `${listing.map(([name]) => name).join(" ")} ${wordsAfter(listing[0][1])} --version`;
  return [
    "  local offer",
    `  case "${commandWord}" in`,
    ...listing.map(([name, command]) => `    ${name}) offer='${wordsAfter(command)}' ;;`),
    `    *) offer='${first}' ;;`,
    "  esac",
  ];
}

function bash(listing: Listing): string[] {
  return [
    "_gate() {",
    '  local command=; [ "$COMP_CWORD" -gt 1 ] && command=${COMP_WORDS[1]}',
    ...offer(listing, "$command"),
    '  COMPREPLY=($(compgen -W "$offer" -- "${COMP_WORDS[COMP_CWORD]}"))',
    "}",
    "complete -o default -F _gate gate",
  ];
}

function zsh(listing: Listing): string[] {
  return [
    "_gate() {",
    "  local command=; (( CURRENT > 2 )) && command=$words[2]",
    ...offer(listing, "$command"),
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
