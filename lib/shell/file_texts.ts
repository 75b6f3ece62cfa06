import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { exists, readText } from "../system/files.ts";
import type { KnownEffect } from "./effects_of.ts";

/** Null for an absent file, and undefined for text that cannot be known. */
export type Text = string | null | undefined;

/** The text of files, as the effects played so far leave it. The disk is read only on demand. */
export class FileTexts {
  #changed = new Map<string, () => Text>();

  of(path: string): Text {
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
