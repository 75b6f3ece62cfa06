import type { Formatter } from "../lib/model/formatter.ts";
import { preCommitHook, pythonDependency } from "./_signs.ts";

const CONFIGS = ["ruff.toml", ".ruff.toml"];

export const ruff: Formatter = {
  name: "ruff",
  extensions: [".py", ".pyi"],
  interpreters: ["python", "python3"],
  configs: [
    { files: ["pyproject.toml"], has: /^\s*\[tool\.ruff\.format\]/m },
    { files: CONFIGS, has: /^\s*(\[format\]|format\.)/m },
    preCommitHook("ruff-format"),
  ],
  // Many projects lint with ruff and format with black, so these give way to a sign of black.
  hints: [
    { files: CONFIGS },
    { files: ["pyproject.toml"], has: /^\s*\[tool\.ruff\b/m },
    pythonDependency("ruff"),
  ],
  unconfigured: "default",
  args: ({ path }) => ["format", "--no-cache", "--force-exclude", "--stdin-filename", path],
  sample: {
    file: "a.py",
    before: 'x = { "a":1 }\n',
    after: "x = {'a': 1}\n",
    project: { "ruff.toml": '[format]\nquote-style = "single"\n' },
  },
};
