import { resolve } from "@std/path";
import { has, matches } from "./_reader.ts";

/** What one package printed, when a script ran in many. */
export interface Part {
  /** Absolute. */
  folder: string;
  /** What ran there, where that is known. */
  command: string;
  lines: string[];
}

/** Runners that go on to the other packages after one fails. */
export const RUNS_EVERY_PACKAGE = /^npm\b.* (?:--workspaces|-ws)\b|^pnpm\b.* --no-bail\b/;

/** The output of each package that failed. It is empty when the script did not fan out. */
export function splitWorkspaces(lines: string[], script: string, folder: string): Part[] {
  if (/\bnpm\b.* (?:--workspaces|-ws)\b/.test(script)) return npmParts(lines);
  if (!/\b(?:pnpm|bun)\b/.test(script)) return [];
  const prefixed = matches(lines, /^([\w@./-]+) ([\w:.-]+):(?: (.*))?$/);
  const isPnpm = has(lines, /^Scope: /);
  if (!isPnpm && !has(lines, /^\S+ \S+: Exited with code /)) return [];
  return [...Map.groupBy(prefixed, ([, name, task]) => `${name} ${task}`).values()]
    .map((printed) => ({
      // Only pnpm names a package by its folder.
      folder: isPnpm ? resolve(folder, printed[0][1]) : folder,
      command: isPnpm ? `pnpm run ${printed[0][2]}` : "",
      lines: printed.map(([, , , text = ""]) => text),
    }))
    .filter((part) => has(part.lines, /^Failed$|^Exited with code [1-9]/));
}

/** npm says where a script failed after that script's output. */
function npmParts(lines: string[]): Part[] {
  const parts: Part[] = [];
  let start = 0;
  lines.forEach((line, end) => {
    const folder = line.match(/^npm (?:error|ERR!) +(?:at )?location:? (\/.*)/)?.[1];
    if (!folder) return;
    const printed = lines.slice(start, end);
    const name = matches(printed, /^npm \S+ Lifecycle script `(.+)` failed/)[0]?.[1];
    parts.push({ folder, command: name ? `npm run ${name}` : "", lines: printed });
    start = end;
  });
  return parts;
}
