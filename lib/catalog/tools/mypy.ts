import { Folder } from "../../system/folder.ts";
import { hasSrcLayout } from "../ecosystems/pypi.ts";
import type { Tool, ToolSample } from "../types.ts";
import { PYTHON_TYPE_ERRORS, pythonSection, whereConfigured } from "./_python.ts";
import { diagnostics, has, total } from "./_reading.ts";
import { isSet } from "./_settings.ts";

const ERROR =
  /^(?<file>\S.*?\.pyi?)(?::(?<line>\d+))?(?::\d+){0,3}: error: (?<text>.*?)(?: {2}\[(?<rule>[a-z-]+)\])?$/;

export const mypy: Tool = {
  commands: ["mypy", "dmypy"],
  kind: "typecheck",
  settings: [{ file: /^\.?mypy\.ini$/ }, pythonSection("mypy")],
  detect: whereConfigured(() => mypy, commandIn),
  read(lines) {
    const failures = diagnostics(lines, ERROR);
    return {
      failures,
      addsUp: failures.length === total(lines, /^Found (\d+) errors? in \d+ files? \(/),
      stoppedEarly: has(lines, /\(errors prevented further checking\)$|: note: \(Skipping most/),
    };
  },
};

function commandIn(folder: Folder): string {
  if (isSet(folder, mypy, /^\s*(files|packages|modules) *=/m)) return "mypy";
  return hasSrcLayout(folder) ? "mypy src" : "mypy .";
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["mypy"] },
  files: { "pyproject.toml": "[tool.mypy]\n" },
  check: ["typecheck", "mypy ."],
  source: PYTHON_TYPE_ERRORS,
  shows: /main\.py:1 assignment: .*has type "int"/,
  weakened: { "pyproject.toml": "[tool.mypy]\nignore_errors = true\n" },
}];
