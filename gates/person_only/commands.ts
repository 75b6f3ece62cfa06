import type { HookEvent } from "../../lib/model/events.ts";
import { commandsOf } from "../../lib/shell/commands_of.ts";
import { PROGRAMS, withoutPackageRunner } from "../../lib/shell/file_effects.ts";
import { isReader } from "../../lib/shell/is_reader.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { pathIn, programOf } from "../../lib/shell/words.ts";
import { realPath } from "../../lib/system/files.ts";
import { which } from "../../lib/system/which.ts";
import { parseOptions } from "../../lib/text/parse_options.ts";
import { ownProgram } from "./may_concern_gate.ts";

const FOR_A_PERSON =
  /^(force-exit|allow|unblock|trust|uninstall|hook|memory (on|off|add|forget))(?= |$)/;
const BYPASS_PROMPT =
  /^(--[\w-]+=)?\s*((gate |\/)force-exit(:|\s|$)|force-exit(:| +["'])|`?gate allow`?\.?\s*$)/i;

/** The commands in a shell text that only a person may give, such as `gate trust`. */
export async function personOnlyCommands(event: HookEvent<"before-tool">) {
  return (await commandsOf(event)).flatMap((command) => {
    const [program = "", ...words] = withoutPackageRunner(command.args);
    const { operands, has } = parseOptions(words);
    const name = operands.slice(0, 2).join(" ").match(FOR_A_PERSON)?.[0];
    if (name && isGate(program, command.folder)) {
      const onlyShows = has("--help", "-h", "--dry-run") || name === "trust" && has("--list");
      return onlyShows ? [] : `gate ${name}`;
    }
    return bypassPrompt(command) ?? [];
  });
}

function isGate(word: string, folder?: string): boolean {
  if (programOf([word]) === "gate") return true;
  const path = word.includes("/") ? pathIn(folder, word) : which(word);
  return path !== undefined && realPath(path) === ownProgram();
}

/** An agent's own command line would pass such a prompt on as if the person had typed it. */
function bypassPrompt(command: SimpleCommand): string | undefined {
  const { args, input = "" } = command;
  const takesProse = Object.hasOwn(PROGRAMS, programOf(args)) || programOf(args) === "gh";
  const prompt = [...args, input].find((text) => BYPASS_PROMPT.test(text));
  if (!prompt || takesProse || isReader(command)) return undefined;
  return /force-exit/i.test(prompt) ? "/force-exit" : "gate allow";
}
