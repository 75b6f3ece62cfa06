import { isReader } from "./is_reader.ts";
import { simpleCommands } from "./simple_commands.ts";

/** True only when the shell text is sure to change no file. */
export function onlyReads(text: string): boolean {
  const { commands, complete } = simpleCommands(text);
  return complete && commands.every((command) => isReader(command) && !command.redirects.length);
}
