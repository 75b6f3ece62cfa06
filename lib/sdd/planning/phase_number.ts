/** Digits, an optional letter and optional decimals, as in `01`, `02.1` and `12A`. */
export const PHASE_NUMBER = String.raw`\d+(?:[a-z](?![a-z]))?(?:\.\d+)*`;

/** The number that `text` starts with, spelled one way: `02.10-fix` gives `2.10`. */
export function phaseNumberOf(text: string): string | undefined {
  return text.match(new RegExp(`^${PHASE_NUMBER}`, "i"))?.[0]
    .toUpperCase().replace(/(?<!\d)0+(?=\d)/g, "");
}

/** Orders by the numbers in a name: 2, 2.1, 2.2, 2.10, 2A, 3. */
export function byNumber(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => name.replace(/\d+/g, (n) => n.padStart(12, "0")));
  return left < right ? -1 : left > right ? 1 : 0;
}
