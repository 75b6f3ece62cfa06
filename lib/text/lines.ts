/** Gives the line of each offset into `text`. The offsets must not decrease. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, next] = [1, text.indexOf("\n")];
  return (offset) => {
    for (; next >= 0 && next < offset; line++) next = text.indexOf("\n", next + 1);
    return line;
  };
}

/** The first line that holds all of `parts`, or else the first that holds the last of them. */
export function lineHolding(text: string, ...parts: string[]): number | undefined {
  const lines = text.split("\n");
  const [line] = [parts, parts.filter(Boolean).slice(-1)]
    .map((wanted) => lines.findIndex((one) => wanted.every((part) => one.includes(part))) + 1)
    .filter(Boolean);
  return text ? line : undefined;
}

/** The lines that only one of the texts has, whatever their indentation. */
export function differingLines(before: string, after: string): { before: string; after: string } {
  const [old, present] = [before, after].map((text) => text.split("\n").map((line) => line.trim()));
  return { before: surplus(old, present).join("\n"), after: surplus(present, old).join("\n") };
}

/** What is left of `texts` once each of `others` has taken away its twin. */
export function surplus(texts: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return texts.filter((text) => {
    const count = counts.get(text) ?? 0;
    counts.set(text, count - 1);
    return count <= 0;
  });
}
