import { isAbsolute, join } from "@std/path";
import type { FileEdit } from "../../model/events.ts";
import type { ToolAction } from "./adapter.ts";

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)/;
const MOVE = /^\*\*\* Move to: (.+)/;

interface PatchSection {
  verb: string;
  path: string;
  lines: string[];
}

/** The edits in a patch of the `apply_patch` tool, applied in `folder`. */
export function patches(patch: unknown, folder = "."): ToolAction | undefined {
  if (typeof patch !== "string") return undefined;
  const sections: PatchSection[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = sections.at(-1);
    if (line.trimEnd() === "*** End Patch") break;
    // Clients accept an indented header, but in an update a leading space marks an unchanged line.
    const [, verb, path] = HEADER.exec(current?.verb === "Update" ? line : line.trimStart()) ?? [];
    if (verb) sections.push({ verb, path, lines: [] });
    else current?.lines.push(line);
  }
  const edits = sections.map((section) => editOf(section, folder));
  return edits.length ? { kind: "edit", edits } : undefined;
}

function editOf({ verb, path: named, lines }: PatchSection, folder: string): FileEdit {
  const located = (name: string) => isAbsolute(name) ? name : join(folder, name);
  const path = located(named.trim());
  if (verb === "Delete") return { path, deleted: true };
  if (verb === "Add") return { path, content: side(lines.filter(Boolean), "+") };
  const replacements = replacementsIn(lines.filter((line) => !line.startsWith("***")));
  const target = MOVE.exec(lines[0] ?? "")?.[1].trim();
  return target ? { path: located(target), movedFrom: path, replacements } : { path, replacements };
}

function replacementsIn(lines: string[]): FileEdit["replacements"] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push([]);
    else hunks[hunks.length - 1].push(line);
  }
  const all = hunks.filter((hunk) => hunk.length)
    .map((hunk) => ({ from: side(hunk, "-"), to: side(hunk, "+") }));
  // A hunk that only adds lines does not say where they go.
  return all.every(({ from }) => from) ? all : undefined;
}

/** The unchanged lines together with those that have `mark`. */
function side(lines: string[], mark: "+" | "-"): string {
  return lines.filter((line) => [mark, " ", undefined].includes(line[0]))
    .map((line) => `${line.slice(1)}\n`).join("");
}
