import type { Formatter } from "../lib/model/formatter.ts";

export const gofmt: Formatter = {
  name: "gofmt",
  extensions: [".go"],
  configs: [{ files: ["go.mod"] }],
  unconfigured: "standard",
  args: () => [],
  // It writes `//go:build` from `// +build`, and gives doc comments their own quotes and bullets.
  rewords: () => [/^\/\/(go:build| ?\+build) .*/gm, /^\s*\/\/\s*[-+•‣⁃]/gm, /[“”]/g],
  sample: { file: "a.go", before: "package   a\nvar b=1\n", after: "package a\n\nvar b = 1\n" },
};
