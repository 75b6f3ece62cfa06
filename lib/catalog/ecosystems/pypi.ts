import { join, resolve } from "@std/path";
import { homeFolder, listFolder, readText } from "../../system/files.ts";
import { Folder } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import { fieldsOf, textOf, textsOf } from "../../text/fields.ts";
import { python } from "../languages/python.ts";
import type { Ecosystem, Package } from "../types.ts";
import { lockChecks } from "./_lock_files.ts";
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
const LOCK_CHECKS = {
  "uv.lock": "uv lock --check --offline",
  "poetry.lock": "poetry check --lock",
  "pdm.lock": "pdm lock --check",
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
  async programsOutside({ lineage }) {
    const place = lineage.find((above) => above.has("poetry.lock"));
    const found = place && await poetryEnvironment(place);
    return found ? [join(found.VIRTUAL_ENV, "bin")] : [];
  },
  installMarkers: VENV_NAMES.map((name) => `${name}/lib/*/site-packages/*`),
  outputs: ["htmlcov"],
  caches: /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis)\/|\.coverage$/,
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
    const launch = runner ? (command: string) => `${runner} run ${command}` : undefined;
    // The code may be installed nowhere, or from another checkout into a shared environment.
    const ownCode = hasSrcLayout(place) ? !own && "src" : ".";
    return {
      place,
      name: name && importName(name),
      needs: place.namesLike(DECLARATIONS).flatMap((file) => requirementsIn(place, file)),
      // The project's own environment comes before an active one, which may be another project's.
      // The usual place is named even when it is absent, since the turn may yet make it.
      programFolders: [(own ?? place.at(".venv")).path, ...active].map((venv) => join(venv, "bin")),
      launch,
      extras: [
        ...lockChecks(place, "pyproject.toml", LOCK_CHECKS),
        ...migrationChecks(place, launch),
      ],
      env: {
        UV_NO_SYNC: "1",
        ...runner === "poetry" && !active.length && await poetryEnvironment(place),
        ...ownCode &&
          { PYTHONPATH: [ownCode, ...textsOf(Deno.env.get("PYTHONPATH") || [])].join(":") },
      },
      absorbs: (below) => !isPythonProject(below),
    };
  },
  inCopy: watchPython,
  doubtInCopy: pythonDoubt,
};

/** Poetry names an environment after the project's path, so in a copy it would make an empty one. */
async function poetryEnvironment(place: Folder): Promise<{ VIRTUAL_ENV: string } | undefined> {
  const usual = Deno.build.os === "darwin" ? "Library/Caches" : ".cache";
  const cache = Deno.env.get("POETRY_CACHE_DIR") ||
    join(Deno.env.get("XDG_CACHE_HOME") || join(homeFolder(), usual), "pypoetry");
  const all = Deno.env.get("POETRY_VIRTUALENVS_PATH") || join(cache, "virtualenvs");
  const path = new TextEncoder().encode(resolve(place.absolute()));
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", path));
  const key = btoa(String.fromCharCode(...bytes)).slice(0, 8).replaceAll("+", "-").replaceAll(
    "/",
    "_",
  );
  // `poetry env use` notes there which Python was chosen.
  const minor = readText(join(all, "envs.toml"))?.split(key)[1]?.match(/minor = "(.*)"/)?.[1] ?? "";
  const found = listFolder(all).findLast(({ name }) => name.includes(`-${key}-py${minor}`));
  return found && { VIRTUAL_ENV: join(all, found.name) };
}

/** Django opens the database to read its history, which makes an SQLite file: hence the copy. */
function migrationChecks(folder: Folder, launch: Package["launch"] = String) {
  const hasMigrations = folder.has("manage.py") &&
    [...folder.walk(200, ({ name }) => !/^\.|^(node_modules|v?env)$/.test(name))].some((below) =>
      below.has("migrations")
    );
  const run = launch("python3 manage.py makemigrations --check --dry-run");
  const paths = ["models.py", "models/**", "migrations/**"];
  return hasMigrations
    ? [{ name: "migrations", run, source: "manage.py", paths, inCopy: true }]
    : [];
}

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
