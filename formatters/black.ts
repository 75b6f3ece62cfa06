import type { Formatter } from "../lib/model/formatter.ts";
import { STRING_PREFIX } from "./_rewordings.ts";
import { preCommitHook, pythonDependency, runsWithFlag } from "./_signs.ts";

interface Pyproject {
  tool?: { black?: Record<string, unknown> };
}

const STYLE_FLAGS = `-l --line-length -S --skip-string-normalization -C --skip-magic-trailing-comma
  --config --preview`;
const DEFAULT_EXCLUDE =
  "/(\\.(direnv|eggs|nox|tox|venv)|__pypackages__|_build|buck-out|build|dist|venv)/";

export const black: Formatter = {
  name: "black",
  extensions: [".py", ".pyi"],
  interpreters: ["python", "python3"],
  configs: [{ files: ["pyproject.toml"], has: /^\s*\[tool\.black\]/m }, preCommitHook("black")],
  hints: [pythonDependency("black")],
  overriddenBy: runsWithFlag("black", STYLE_FLAGS),
  unconfigured: "default",
  async args({ path, tomls }) {
    const settings = (await tomls<Pyproject>("pyproject.toml")).find(({ tool }) => tool?.black);
    // For a file that it is given by name, black heeds only the forced kind of exclusion.
    const patterns = Object.entries({ exclude: DEFAULT_EXCLUDE, ...settings?.tool?.black })
      .filter(([key, value]) => value && /^((extend|force)[-_])?exclude$/.test(key))
      .map(([, pattern]) => asGroup(String(pattern)));
    return ["--quiet", `--force-exclude=${patterns.join("|")}`, "--stdin-filename", path, "-"];
  },
  declinesSilently: true,
  rewords: () => [STRING_PREFIX],
  env: { PYTHONDONTWRITEBYTECODE: "1" },
  sample: { file: "a.py", before: "x = { 'a':1 }\n", after: 'x = {"a": 1}\n' },
};

/** Keeps a pattern's flags to itself. Black reads one of several lines as verbose. */
function asGroup(pattern: string): string {
  const [prefix = "", flags = ""] = pattern.match(/^\s*\(\?([a-z]+)\)/) ?? [];
  const body = pattern.slice(prefix.length);
  const verbose = flags.includes("x") || pattern.includes("\n");
  return verbose ? `(?x${flags}:${body}\n)` : `(?${flags}-x:${body})`;
}
