import type { Formatter } from "../lib/model/formatter.ts";

export const gofmt: Formatter = {
  name: "gofmt",
  extensions: [".go"],
  configs: [{ files: ["go.mod"] }],
  unconfigured: "standard",
  args: () => [],
  sample: { file: "a.go", before: "package   a\nvar b=1\n", after: "package a\n\nvar b = 1\n" },
};
