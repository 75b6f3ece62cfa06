import { stripAnsiCode } from "@std/fmt/colors";
import { eastAsianWidth } from "get-east-asian-width";

const PAGE_WIDTH = 100;
/** A longer cell sticks out, so that it does not push the other rows apart. */
const MAX_ALIGNED = 40;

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

/** The same within 100 columns. A cell that does not fit moves to the next line, or is wrapped. */
export function narrowTable(rows: string[][]): string {
  const widths = [0, 1].map((column) =>
    Math.max(
      0,
      ...rows.map((row) => widthOf(row[column] ?? "")).filter((width) => width <= MAX_ALIGNED),
    )
  );
  return rows.map((row) => {
    const lines = [""];
    for (const [column, cell] of row.entries()) {
      const pieces = widthOf(cell) > PAGE_WIDTH - 6
        ? cell.match(/\S.{0,92}(?= |$)|\S{1,93}/gs) ?? []
        : [cell];
      for (const piece of pieces) {
        if (lines.at(-1) && piece && widthOf(`${lines.at(-1)}  ${piece}`) > PAGE_WIDTH) {
          lines.push("    ");
        }
        lines[lines.length - 1] += `  ${piece}${
          " ".repeat(Math.max(0, (widths[column] ?? 0) - widthOf(piece)))
        }`;
      }
    }
    return lines.map((line) => line.trimEnd()).join("\n");
  }).join("\n");
}

function widthOf(cell: string): number {
  const letters = [...stripAnsiCode(cell).normalize()];
  return letters.reduce((width, letter) => width + eastAsianWidth(letter.codePointAt(0)!), 0);
}
