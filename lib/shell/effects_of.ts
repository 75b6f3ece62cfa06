import { basename, dirname, join } from "@std/path";
import type { FileEdit, HookEvent } from "../model/events.ts";
import { MAX_CONFIG_BYTES, MAX_FILE_BYTES } from "../model/limits.ts";
import { exists, readText, realPath } from "../system/files.ts";
import type { FileEffect } from "./file_effects.ts";

export type KnownEffect = Exclude<FileEffect, { kind: "unknown" }>;

const effectsByCall = new WeakMap<object, Promise<KnownEffect[]>>();

/** What a shell command or an edit tool is known to do to files, by their real paths. */
export function effectsOf(event: HookEvent<"before-tool">): Promise<KnownEffect[]> {
  const { tool } = event;
  if (tool.kind === "edit") return Promise.resolve(withRealPaths(tool.edits.flatMap(editEffects)));
  if (!effectsByCall.has(tool)) effectsByCall.set(tool, shellEffects(event).then(withRealPaths));
  return effectsByCall.get(tool)!;
}

async function shellEffects(event: HookEvent<"before-tool">): Promise<FileEffect[]> {
  const { commandsOf } = await import("./commands_of.ts");
  const { fileEffects } = await import("./file_effects.ts");
  return (await commandsOf(event)).flatMap(fileEffects);
}

export function withRealPaths(effects: FileEffect[]): KnownEffect[] {
  const folders = new Map<string, string>();
  /** Removing or moving a symlink leaves its target alone. */
  function entryPath(path: string): string {
    const folder = dirname(path);
    if (!folders.has(folder)) folders.set(folder, realPath(folder));
    return folders.get(folder) === folder ? path : join(folders.get(folder)!, basename(path));
  }
  return effects.flatMap((effect): KnownEffect[] => {
    if (effect.kind === "unknown") return [];
    if (effect.kind === "remove") return [{ ...effect, path: entryPath(effect.path) }];
    if (effect.kind === "move") {
      return [{ ...effect, path: entryPath(effect.path), to: effect.to && entryPath(effect.to) }];
    }
    const copy = effect.kind === "write" && effect.copyOf && { copyOf: realPath(effect.copyOf) };
    return [{ ...effect, ...copy, path: realPath(effect.path) }];
  });
}

function editEffects(edit: FileEdit): FileEffect[] {
  const { path, movedFrom, deleted } = edit;
  if (deleted) return [{ kind: "remove", path, recursive: true }];
  const content = edit.content ?? textAfterEdit(edit);
  const write: FileEffect = { kind: "write", path, content };
  if (!movedFrom) return [write];
  return [{ kind: "move", path: movedFrom, to: path }, ...content === undefined ? [] : [write]];
}

function textAfterEdit({ path, movedFrom, replacements }: FileEdit): string | undefined {
  const unix = (text: string) => text.replaceAll("\r\n", "\n");
  let text = replacements && readText(movedFrom ?? path, MAX_FILE_BYTES);
  for (const { from, to, all } of replacements ?? []) {
    if (!from && !text) text = to;
    else if (!from || !text || !unix(text).includes(unix(from))) return undefined;
    else text = unix(text)[all ? "replaceAll" : "replace"](unix(from), () => to);
    if (text.length > MAX_FILE_BYTES) return undefined;
  }
  return text;
}

/** Null for an absent file, and undefined for text that cannot be known. */
export type FileText = string | null | undefined;

/** The text of files, as the effects played so far leave it. The disk is read only on demand. */
export class FileTexts {
  #changed = new Map<string, () => FileText>();

  of(path: string): FileText {
    const changed = this.#changed.get(path);
    return changed ? changed() : exists(path) ? readText(path, MAX_CONFIG_BYTES) : null;
  }

  play(effect: KnownEffect): void {
    const { path } = effect;
    if (effect.kind === "move" && effect.to) this.#copy(path, effect.to);
    if (effect.kind === "move" || effect.kind === "remove") this.#changed.set(path, () => null);
    if (effect.kind !== "write") return;
    if (effect.copyOf) return this.#copy(effect.copyOf, path);
    const start = effect.append ? this.of(path) : "";
    const known = start !== undefined && effect.content !== undefined;
    const text = known ? (start ?? "") + effect.content : undefined;
    this.#changed.set(path, () => text);
  }

  /** A source that is absent now may be made by a command whose effects are unknown. */
  #copy(from: string, to: string): void {
    this.#changed.set(to, this.#changed.get(from) ?? (() => readText(from, MAX_CONFIG_BYTES)));
  }
}
