import { stripAnsiCode } from "@std/fmt/colors";
import { eastAsianWidth } from "get-east-asian-width";

/** Aligned columns. Cells may hold colour codes and wide letters. `alignRight` has indexes. */
export function table(
  rows: string[][],
  { indent = "  ", alignRight = [] as number[] } = {},
): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, widthOf(cell)));
  }
  const pad = (cell: string, column: number) => {
    const gap = " ".repeat(widths[column] - widthOf(cell));
    return alignRight.includes(column) ? gap + cell : cell + gap;
  };
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd()).join("\n");
}

function widthOf(cell: string): number {
  const letters = [...stripAnsiCode(cell).normalize()];
  return letters.reduce((width, letter) => width + eastAsianWidth(letter.codePointAt(0)!), 0);
}
