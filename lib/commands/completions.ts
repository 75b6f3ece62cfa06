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
    details: 'In ~/.bashrc:  eval "$(gate completions bash)"\n' +
      'In ~/.zshrc, after compinit:  eval "$(gate completions zsh)"\n' +
      "For fish:  gate completions fish > ~/.config/fish/completions/gate.fish",
    subcommands: Object.keys(SCRIPTS),
    async run([shell = ""]) {
      if (!Object.hasOwn(SCRIPTS, shell)) {
        throw new UserError(`Cannot complete for "${shell}": expected bash, zsh or fish`);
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
  const described = (text: string) => `-d ${shellQuote(text)}`;
  return listing.flatMap(([name, { summary, subcommands, flags = {} }]) => {
    const within = `complete -c gate -n '__fish_seen_subcommand_from ${name}'`;
    return [
      `complete -c gate -f -n __fish_use_subcommand -a ${name} ${described(summary)}`,
      ...subcommands ? [`${within} -f -a '${subcommands.join(" ")}'`] : [],
      ...Object.entries(flags).map(([flag, { help }]) => `${within} -l ${flag} ${described(help)}`),
    ];
  });
}
