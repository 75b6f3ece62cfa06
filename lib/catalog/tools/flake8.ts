import { escape } from "@std/regexp";
import { Folder } from "../../system/folder.ts";
import { VENV_NAMES } from "../ecosystems/pypi.ts";
import type { Tool, ToolSample } from "../types.ts";
import { pythonSection, whereConfigured } from "./_python.ts";
import { readsLines } from "./_reading.ts";
import { isSet } from "./_settings.ts";

export const flake8: Tool = {
  commands: ["flake8"],
  kind: "lint",
  settings: [{ file: /^\.flake8$/ }, pythonSection("flake8")],
  detect: whereConfigured(() => flake8, commandIn, "flake8"),
  ...readsLines({ stops: /: E9\d\d / }),
};

/** flake8 would go through a virtual environment in the project. */
function commandIn(folder: Folder): string {
  const venv = VENV_NAMES.find((name) => folder.has(name));
  const isLeftOut = !venv || isSet(folder, flake8, new RegExp(escape(venv)));
  return isLeftOut ? "flake8" : `flake8 --extend-exclude ${venv}`;
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["flake8"], replay: "flake8" },
  files: { ".flake8": "[flake8]\n" },
  check: ["lint", "flake8"],
  source: { file: "main.py", old: "print(stale)\n", fresh: "print(recent)\n" },
  shows: /main\.py:1: F821 undefined name 'recent'/,
  weakened: { ".flake8": "[flake8]\nignore = F821\n" },
}];
