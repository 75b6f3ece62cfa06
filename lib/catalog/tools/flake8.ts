import { Folder } from "../../system/folder.ts";
import { hasFlag } from "../../text/parse_options.ts";
import { VENV_NAMES } from "../ecosystems/pypi.ts";
import type { Tool, ToolSample } from "../types.ts";
import { pythonSection, whereConfigured } from "./_python.ts";
import { readsLines } from "./_reading.ts";
import { settingsIn } from "./_settings.ts";

export const flake8: Tool = {
  commands: ["flake8"],
  kind: "lint",
  settings: [{ file: /^\.flake8$/ }, pythonSection("flake8")],
  detect: whereConfigured(() => flake8, () => "flake8", "flake8"),
  addedArgs: (args, _storage, folder) =>
    hasFlag(args, "--extend-exclude") ? [] : withoutVenv(folder),
  ...readsLines({ stops: /: E9\d\d / }),
};

/** flake8 would go through a virtual environment in the project. The flag replaces the setting. */
function withoutVenv(folder: Folder): string[] {
  const venvs = VENV_NAMES.filter((name) => folder.has(name));
  const settings = [...settingsIn(folder, flake8).values()].join("\n").replace(/#.*/g, "");
  const [, listed = ""] = settings.match(/^extend[-_]exclude *=(.*(?:\n[ \t].*)*)/m) ?? [];
  const excluded = [...listed.match(/[^\s,"[\]]+/g) ?? [], ...venvs];
  return venvs.length ? [`--extend-exclude=${excluded.join()}`] : [];
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["flake8"], replay: "flake8" },
  files: { ".flake8": "[flake8]\n" },
  check: ["lint", "flake8"],
  source: { file: "main.py", old: "print(stale)\n", fresh: "print(recent)\n" },
  shows: /main\.py:1: F821 undefined name 'recent'/,
  weakened: { ".flake8": "[flake8]\nignore = F821\n" },
}];
