import widthOf from "string-width";

export interface TableOptions {
  indent?: string;
  /** The indexes of the columns that hold numbers. */
  alignRight?: number[];
}

/** Aligned columns. Cells may hold colour codes and wide letters. */
export function table(rows: string[][], { indent = "  ", alignRight }: TableOptions = {}): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, widthOf(cell)));
  }
  const pad = (cell: string, column: number) => {
    const gap = " ".repeat(widths[column] - widthOf(cell));
    return alignRight?.includes(column) ? gap + cell : cell + gap;
  };
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd()).join("\n");
}
