import { maskSecrets } from "../../text/mask_secrets.ts";

const KB = 1024;
/** Output up to this size is kept whole. */
const MAX_KEPT_BYTES = 4096 * KB;
const HEAD_BYTES = 64 * KB;
const TAIL_BYTES = 256 * KB;
const SCANNED_AT_ONCE = 32 * KB;
const EXCERPT_CHARS = 1500;
const EXCERPTS_PER_SIGN = 100;
const GAP = "\n[...]\n";

/** Each has its own allowance, so that a flood of logged errors cannot crowd out a failed test. */
const SIGNS = [/FAIL|not ok |[✖✕●]|Assertion|panic|Traceback/g, /[Ee]rror|ERROR|failed/g];

// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*|[ -/]*[0-~])/g;
// deno-lint-ignore no-control-regex
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** A program's output in fixed memory: its start, its end, and what looks like failures between. */
export class KeptOutput {
  readonly #bytes = new Uint8Array(MAX_KEPT_BYTES);
  readonly #signs = SIGNS.map((pattern) => ({ pattern, left: EXCERPTS_PER_SIGN }));
  readonly #excerpts: Uint8Array[] = [];
  #size = 0;
  cut = false;

  add(chunk: Uint8Array): void {
    while (chunk.length) {
      if (this.#size === MAX_KEPT_BYTES) this.#dropMiddle();
      const part = chunk.subarray(0, MAX_KEPT_BYTES - this.#size);
      this.#bytes.set(part, this.#size);
      this.#size += part.length;
      chunk = chunk.subarray(part.length);
    }
  }

  /** What a terminal would be left showing, without colour and without secrets. */
  text(): string {
    if (this.cut) this.#dropMiddle();
    const kept = this.#bytes.subarray(0, this.#size);
    const parts = this.cut
      ? [kept.subarray(0, HEAD_BYTES), ...this.#excerpts, kept.subarray(HEAD_BYTES)]
      : [kept];
    return maskSecrets(parts.map((bytes) => plainText(new TextDecoder().decode(bytes))).join(GAP));
  }

  #dropMiddle(): void {
    const end = this.#size - TAIL_BYTES;
    for (let start = HEAD_BYTES; start < end; start += SCANNED_AT_ONCE) {
      this.#keepExcerpts(start, Math.min(SCANNED_AT_ONCE, end - start));
    }
    this.#bytes.copyWithin(HEAD_BYTES, end, this.#size);
    this.#size = HEAD_BYTES + TAIL_BYTES;
    this.cut = true;
  }

  #keepExcerpts(start: number, length: number): void {
    const overlapping = this.#bytes.subarray(start, start + length + EXCERPT_CHARS);
    const text = new TextDecoder().decode(overlapping);
    for (const sign of this.#signs) {
      sign.pattern.lastIndex = 0;
      while (sign.left > 0) {
        const at = sign.pattern.exec(text)?.index;
        if (at === undefined || at >= length) break;
        const from = Math.max(text.lastIndexOf("\n", at) + 1, at - EXCERPT_CHARS / 3);
        // As bytes, because a slice of a string would hold on to the whole of it.
        this.#excerpts.push(new TextEncoder().encode(text.slice(from, from + EXCERPT_CHARS)));
        sign.pattern.lastIndex = from + EXCERPT_CHARS;
        sign.left--;
      }
    }
  }
}

export function plainText(text: string): string {
  const lastDrawn = (line: string) => line.split("\r").findLast(Boolean) ?? "";
  const plain = text.replace(ESCAPES, "");
  return (plain.includes("\r") ? plain.replace(/[^\n]+/g, lastDrawn) : plain).replace(CONTROLS, "");
}
