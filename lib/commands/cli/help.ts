import { bold } from "@std/fmt/colors";
import type { Command, Commands } from "./command.ts";
import { table } from "./table.ts";

/** The commands that a person calls, by name. */
export async function publicCommands(commands: Commands) {
  const load = async (name: string) => [name, (await commands[name]()).command] as const;
  const loaded = await Promise.all(Object.keys(commands).map(load));
  return loaded.filter(([, command]) => !command.internal);
}

export async function overview(commands: Commands): Promise<string> {
  const rows = (await publicCommands(commands)).map(([name, { summary }]) => [name, summary]);
  return [
    "gate holds coding agents to a project's own standards.",
    `${bold("Usage")}\n` + table([
      ["gate", "Run this project's checks now"],
      ["gate --dry-run", "Say what would run here, and why"],
      ["gate COMMAND --help", "Explain one command"],
      ["gate --version", "Print the version"],
    ]),
    `${bold("Commands")}\n${table(rows)}`,
  ].join("\n\n");
}

export function helpFor(name: string, { usage, summary, details, flags = {} }: Command): string {
  const rows = Object.entries(flags)
    .map(([flag, { value, help }]) => [`--${flag}${value ? ` ${value}` : ""}`, help]);
  return [
    `${bold("Usage:")} gate ${name} ${usage ?? ""}`.trimEnd(),
    `${summary}.`,
    details && wrapped(details),
    rows.length && `${bold("Flags")}\n${table(rows)}`,
  ].filter(Boolean).join("\n\n");
}

function wrapped(text: string): string {
  return text.replace(/^.{101,}$/gm, (line) => line.replace(/(.{1,80})(?: |$)/g, "$1\n").trimEnd());
}
