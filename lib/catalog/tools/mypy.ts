import { Folder } from "../../system/folder.ts";
import { hasSrcLayout, VENV_NAMES } from "../ecosystems/pypi.ts";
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
  // A mypy from outside the project's environment would not find the project's packages. Its
  // cache would replay the errors of a run that did not, so this run has its own.
  addedArgs(args, storage, folder) {
    const programs = folder.lineage.flatMap((above) =>
      VENV_NAMES.map((name) => above.at(`${name}/bin`))
    )
      .find((place) => place.has("python"));
    const isDaemon = ["run", "check", "recheck", "start"].includes(args[0]);
    return programs && !programs.has("mypy") && !isDaemon &&
        !isSet(folder, mypy, /python_executable/)
      ? [`--python-executable=${programs.absolute("python")}`, `--cache-dir=${storage("mypy")}`]
      : [];
  },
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
