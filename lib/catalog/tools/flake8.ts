import { escape } from "@std/regexp";
import { Folder } from "../../system/folder.ts";
import { VENV_NAMES } from "../ecosystems/pypi.ts";
import type { Tool } from "../types.ts";
import { pythonSection, whereConfigured } from "./_python.ts";
import { isSet } from "./_settings.ts";

export const flake8: Tool = {
  commands: ["flake8"],
  kind: "lint",
  settings: [{ file: /^\.flake8$/ }, pythonSection("flake8")],
  detect: whereConfigured(() => flake8, commandIn, "flake8"),
};

/** flake8 would go through a virtual environment in the project. */
function commandIn(folder: Folder): string {
  const venv = VENV_NAMES.find((name) => folder.has(name));
  const isLeftOut = !venv || isSet(folder, flake8, new RegExp(escape(venv)));
  return isLeftOut ? "flake8" : `flake8 --extend-exclude ${venv}`;
}
