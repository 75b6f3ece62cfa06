import type { Formatter } from "../lib/model/formatter.ts";
import { STRING_PREFIX } from "./_rewordings.ts";
import { preCommitHook, pythonDependency, runsCommand, runsWithFlag } from "./_signs.ts";

const CONFIGS = ["ruff.toml", ".ruff.toml"];

export const ruff: Formatter = {
  name: "ruff",
  extensions: [".py", ".pyi"],
  interpreters: ["python", "python3"],
  configs: [
    { files: ["pyproject.toml"], has: /^\s*\[tool\.ruff\.format\]|^\[tool\.ruff\][^[]*^format\./m },
    { files: CONFIGS, has: /^\s*(\[format\]|format\.)/m },
    preCommitHook("ruff-format"),
    runsCommand(`ruff["', ]+format\\b`),
  ],
  // Many projects only lint with ruff.
  traces: [
    { files: CONFIGS },
    { files: ["pyproject.toml"], has: /^\s*\[tool\.ruff\b/m },
    pythonDependency("ruff"),
  ],
  overriddenBy: runsWithFlag("ruff.format", "--config --line-length --preview"),
  unconfigured: "default",
  args: ({ path }) => ["format", "--no-cache", "--force-exclude", "--stdin-filename", path],
  rewords: () => [STRING_PREFIX],
  sample: {
    file: "a.py",
    before: 'x = { "a":1 }\n',
    after: "x = {'a': 1}\n",
    project: { "ruff.toml": '[format]\nquote-style = "single"\n' },
  },
};
