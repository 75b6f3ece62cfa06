import { type FileEffect, fileEffects } from "../../shell/file_effects.ts";
import { simpleCommands } from "../../shell/simple_commands.ts";
import type { SimpleCommand } from "../../shell/types.ts";
import { pathIn, programOf } from "../../shell/words.ts";
import { exists } from "../../system/files.ts";

const REWRITES = /^(-w|--write|--fix(-\w+)?|--in-place|--auto-?correct)$/;
const GATE_READERS = /^(status|violations|gates|log|--help)$/;

/** What shell text does to files, with a fixer such as `eslint --fix a.ts` taken at its word. */
export function shellEffects(text: string, cwd: string): FileEffect[] {
  const { commands, complete } = simpleCommands(text, cwd);
  const effects = commands.flatMap((command) =>
    fileEffects(command).flatMap((effect) => effect.kind === "unknown" && guess(command) || effect)
  );
  return complete ? effects : [...effects, { kind: "unknown" }];
}

function guess({ args, folder }: SimpleCommand): FileEffect[] | undefined {
  if (programOf(args) === "gate" && GATE_READERS.test(args[1])) return [];
  if (programOf(args) === "git" || !args.some((word) => REWRITES.test(word))) return undefined;
  const paths = args.slice(1).flatMap((word) => pathIn(folder, word) ?? []).filter(exists);
  return paths.length ? paths.map((path) => ({ kind: "write", path })) : undefined;
}
