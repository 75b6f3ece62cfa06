// What the Python tools have in common.
import { Folder } from "../../system/folder.ts";
import { fileRequiring, isPythonProject, pypi, PYTHON_TEST } from "../ecosystems/pypi.ts";
import { findFile } from "../paths.ts";
import type { Detection, Package, Setting, Tool } from "../types.ts";
import { sectionsNamed, settingsFile } from "./_settings.ts";

/** A tool's section in one of the files that Python's tools share. */
export function pythonSection(name: string): Setting {
  return sectionsNamed(/^(pyproject\.toml|setup\.cfg|tox\.ini)$/, name);
}

/** Detects a tool wherever the project configures it or, with `orRequires`, depends on it. */
export function whereConfigured(
  tool: () => Tool,
  commandIn: (folder: Folder) => string,
  orRequires?: string,
): Tool["detect"] {
  function check({ place }: Package): Detection | undefined {
    const source = settingsFile(tool(), place) ?? (orRequires && fileRequiring(place, orRequires));
    return source ? { run: commandIn(place), source } : undefined;
  }
  return { in: pypi, check };
}

export const PYTHON_TYPE_ERRORS = {
  file: "main.py",
  old: 'stale: int = "a"\n',
  fresh: "recent: str = 1\n",
};

/** The path of one of the project's tests. */
export function firstTestIn(folder: Folder): string | undefined {
  return findFile(folder, (path) => PYTHON_TEST.test(path), isPythonProject);
}
