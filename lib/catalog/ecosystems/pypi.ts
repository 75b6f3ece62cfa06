import { join } from "@std/path";
import { Folder } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import { fieldsOf, textOf, textsOf } from "../../text/fields.ts";
import { python } from "../languages/python.ts";
import type { Ecosystem } from "../types.ts";
import { pythonDoubt, watchPython } from "./pypi_copy.ts";

/** The files that declare dependencies, and that tools share for their settings. */
const DECLARATIONS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|.*requirements.*\.txt)$/;
const TOOL_FILES =
  /^(manage\.py|conftest\.py|\.?(pytest|mypy|ruff|ty)\.(ini|toml)|\.flake8|pyrightconfig\.json)$/;
const PROJECT_FILES = /^(pyproject\.toml|setup\.py|manage\.py|Pipfile|requirements\.txt)$/;
export const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
export const VENV_NAMES = [".venv", "venv", "env", ".env"];
/** These keep their environments outside the project, and never sync when they run a command. */
const RUNNERS = { "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv" };

const INSTALLERS = {
  "uv.lock": "uv sync",
  "poetry.lock": "poetry install",
  "pdm.lock": "pdm install",
  "Pipfile": "pipenv install --dev",
};

export const pypi: Ecosystem = {
  name: "python",
  manifests: new RegExp(`${DECLARATIONS.source}|${TOOL_FILES.source}`),
  language: python,
  runtime: "python3",
  installs: [".venv", "venv", "site-packages", ".tox", ".nox"],
  installIndexes: /(^|\/)\.?v?env\/(bin|lib(\/[^/]+(\/site-packages)?)?)$/,
  installCommand(folder) {
    const [, manager] =
      Object.entries(INSTALLERS).find(([file]) => folder.lineage.some((f) => f.has(file))) ?? [];
    const files = folder.namesLike(/requirements.*\.txt$/).map((file) => `-r ${file}`);
    return manager ?? `pip install ${files.join(" ") || "-e ."}`;
  },
  missingPackage: /No module named '?(\w+)(?![\w.])/,
  programFolders: VENV_NAMES.map((name) => `${name}/bin`),
  installMarkers: VENV_NAMES.map((name) => `${name}/lib/*/site-packages/*`),
  outputs: ["htmlcov"],
  caches: /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache)\/|\.coverage$/,
  env: { PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1", UV_PYTHON_DOWNLOADS: "never" },
  isLoose: (root) =>
    [...root.walk(3, ({ path }) => /^tests?$/.test(path))]
      .some((folder) => folder.namesLike(PYTHON_TEST).length > 0),
  async read(place) {
    const { project, tool } = place.has("pyproject.toml") &&
        place.parsed("pyproject.toml", (await import("../../text/toml.ts")).parseToml) || {};
    const name = textOf(fieldsOf(project).name, fieldsOf(fieldsOf(tool).poetry).name);
    const own = place.lineage.flatMap((above) => VENV_NAMES.map((venv) => above.at(venv)))
      .find((venv) => venv.parent!.has(venv.name) && venv.has("bin"));
    const active = ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"].flatMap((v) => Deno.env.get(v) || []);
    const [, runner] =
      Object.entries(RUNNERS).find(([file, program]) =>
        !own && place.lineage.some((above) => above.has(file)) && which(program)
      ) ?? [];
    // The code may be installed nowhere, or from another checkout into a shared environment.
    const ownCode = hasSrcLayout(place) ? !own && "src" : ".";
    return {
      place,
      name: name && importName(name),
      needs: place.namesLike(DECLARATIONS).flatMap((file) => requirementsIn(place, file)),
      // The project's own environment comes before an active one, which may be another project's.
      // The usual place is named even when it is absent, since the turn may yet make it.
      programFolders: [(own ?? place.at(".venv")).path, ...active].map((venv) => join(venv, "bin")),
      launch: runner ? (command) => `${runner} run ${command}` : undefined,
      env: {
        UV_NO_SYNC: "1",
        ...ownCode &&
          { PYTHONPATH: [ownCode, ...textsOf(Deno.env.get("PYTHONPATH") || [])].join(":") },
      },
      absorbs: (below) => !isPythonProject(below),
    };
  },
  inCopy: watchPython,
  doubtInCopy: pythonDoubt,
};

export function hasSrcLayout(folder: Folder): boolean {
  const holdsCode = (below: Folder) => below.namesLike(/\.py$/).length > 0;
  return folder.has("src") && [...folder.at("src").walk(300, () => true)].some(holdsCode);
}

export function isPythonProject(folder: Folder): boolean {
  return folder.namesLike(PROJECT_FILES).length > 0 && !/^tests?$/.test(folder.name);
}

/** The file in which the folder's project depends on `name`. */
export function fileRequiring(folder: Folder, name: string): string | undefined {
  return folder.namesLike(DECLARATIONS).find((file) => requirementsIn(folder, file).includes(name));
}

/** Each name that opens a line or a quoted text, which covers every format of requirement. */
function requirementsIn(folder: Folder, file: string): string[] {
  const text = folder.read(file).replace(/(?<!\S)#.*/g, "");
  return text.match(/(?<=^[ \t]{0,20}|["'])[\w.-]+/gm)?.map(importName) ?? [];
}

function importName(distribution: string): string {
  return distribution.toLowerCase().replace(/[-.]/g, "_");
}
