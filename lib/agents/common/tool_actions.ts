// What tools do, from input fields that may be missing or of the wrong type.
import type { FileEdit } from "../../model/events.ts";
import { nameOf, textOf } from "../../text/fields.ts";
import type { ToolAction } from "./adapter.ts";

export function runs(command: unknown, background?: unknown): ToolAction | undefined {
  if (typeof command !== "string") return undefined;
  return { kind: "shell", command, background: background === true || undefined };
}

export function changes(file: unknown, change?: Omit<FileEdit, "path">): ToolAction | undefined {
  const path = nameOf(file);
  return path ? { kind: "edit", edits: [{ path, ...change }] } : undefined;
}

export function writes(file: unknown, content: unknown): ToolAction | undefined {
  return changes(file, { content: textOf(content) });
}

export function replaces(file: unknown, from: unknown, to: unknown, all?: unknown) {
  // An edit that replaces nothing creates the file.
  if (from === "") return writes(file, to);
  if (typeof from !== "string" || typeof to !== "string") return changes(file);
  return changes(file, { replacements: [{ from, to, all: all === true }] });
}

/** Several changes in one call, with one edit for each file. */
export function changesAll(actions: (ToolAction | undefined)[]): ToolAction | undefined {
  const all = actions.flatMap((action) => action?.kind === "edit" ? action.edits : []);
  const edits = [...Map.groupBy(all, ({ path }) => path)].map(([path, parts]) => {
    const known = parts.every(({ replacements }) => replacements);
    return { path, replacements: known ? parts.flatMap((p) => p.replacements ?? []) : undefined };
  });
  return edits.length ? { kind: "edit", edits } : undefined;
}
