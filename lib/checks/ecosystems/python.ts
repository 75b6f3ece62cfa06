import { basename, join, resolve } from "@std/path";
import { exists } from "../../system/files.ts";
import { searchPath, which } from "../../system/which.ts";
import { findFile } from "../_find_file.ts";
import type { Folder } from "../_folder.ts";
import { detected, type Ecosystem, type Kind } from "./_ecosystem.ts";

const DECLARATIONS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|.*requirements.*\.txt)$/;
const OWN_FILES = {
  pytest: /^(\.?pytest\.(ini|toml)|conftest\.py)$/,
  ruff: /^\.?ruff\.toml$/,
  flake8: /^\.flake8$/,
  mypy: /^\.?mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
  basedpyright: /^pyrightconfig\.json$/,
};
const PROJECT_FILES = /^(pyproject\.toml|setup\.py|manage\.py|Pipfile|requirements\.txt)$/;
const TEST_FILE = /^(test_.*|.*_test|tests)\.py$/;
const VENV_NAMES = [".venv", "venv", "env", ".env"];
/** These keep their environments outside the project, and never sync when they run a command. */
const RUNNERS = { "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv" };

type Tool = keyof typeof OWN_FILES;

export const python: Ecosystem = {
  name: "python",
  manifest: new RegExp(
    [DECLARATIONS, /^manage\.py$/, ...Object.values(OWN_FILES)].map((p) => p.source).join("|"),
  ),
  sources: /\.pyi?$/,
  isLoose: (root) =>
    [...root.walk(3, ({ path }) => /^tests?$/.test(path))]
      .some((folder) => folder.namesLike(TEST_FILE).length > 0),
  read(folder) {
    const declared = folder.namesLike(DECLARATIONS).map((f) => folder.readSettings(f)).join("\n");
    const { programFolders, prefix } = environmentOf(folder);
    const sourceFolder = folder.children.find(({ name }) => name === "src");
    const inSrc = sourceFolder && findFile(sourceFolder, (p) => p.endsWith(".py")) !== undefined;
    const pytest = folder.lineage.map((above) => fileAskingFor("pytest", above)).find(Boolean);
    const test = testCommand(folder, declared, !!pytest, programFolders);

    const checks = [
      ...test ? [detected(folder, "test", prefix + test, pytest ?? "its test files")] : [],
      ...staticChecks(folder, declared, inSrc ? "src" : ".").flatMap(([tool, kind, run]) => {
        const source = fileAskingFor(tool, folder);
        return source ? [detected(folder, kind, prefix + run, source)] : [];
      }),
    ];
    const name = declared.match(
      /^\[(?:project|tool\.poetry)\]\n(?:(?!\[).*\n)*?name *= *.([\w.-]+)/m,
    );
    // As `python -m pytest` does, for code that is not installed anywhere.
    const importPath = inSrc || Deno.env.get("PYTHONPATH") ? undefined : { PYTHONPATH: "." };
    return [{
      ecosystem: python.name,
      folder: folder.path,
      name: name ? importName(name[1]) : undefined,
      needs: declared.match(/(?<=^|["'])[\w.-]+/gm)?.map(importName),
      checks,
      programFolders,
      env: { UV_NO_SYNC: "1", ...importPath },
      absorbs: (below) => checks.length > 0 && !isProject(below),
    }];
  },
};

/** The file that configures a tool, or else depends on it. A type checker needs its settings. */
function fileAskingFor(tool: Tool, folder: Folder): string | undefined {
  const dependency = /mypy|pyright/.test(tool) ? "" : `|(^|["'])${tool}(?![\\w.-])`;
  const mention = new RegExp(`^\\[(tool[.:])?${tool}[\\].]${dependency}`, "m");
  return folder.namesLike(OWN_FILES[tool])[0] ??
    folder.namesLike(DECLARATIONS).find((file) => mention.test(folder.readSettings(file)));
}

function staticChecks(folder: Folder, declared: string, sources: string): [Tool, Kind, string][] {
  const settingsOf = (tool: Tool) =>
    [...folder.namesLike(OWN_FILES[tool]).map((f) => folder.readSettings(f)), declared].join("\n");
  // Ruff's settings, or a file that they extend, can make it fix what it finds.
  const noFix = [...settingsOf("ruff").matchAll(/^(?:(fix|fix-only) *= *true|extend *=)/gm)]
    .map(([, setting = "fix"]) => ` --no-${setting}`);
  const venv = VENV_NAMES.find((name) => folder.has(name));
  const noVenv = venv && !settingsOf("flake8").includes(venv) ? ` --extend-exclude ${venv}` : "";
  const namesFiles = /^\[(tool\.)?mypy\]\n((?!\[).*\n)*?(files|packages|modules) *=/m;
  const pyright = declared.includes("basedpyright") ? "basedpyright" : "pyright";
  return [
    ["ruff", "lint", `ruff check${[...new Set(noFix)].join("")} .`],
    ["flake8", "lint", `flake8${noVenv}`],
    ["mypy", "typecheck", namesFiles.test(settingsOf("mypy")) ? "mypy" : `mypy ${sources}`],
    [pyright, "typecheck", pyright],
  ];
}

/** Undefined where there is no test to find, since pytest fails then. */
function testCommand(folder: Folder, declared: string, usesPytest: boolean, programs: string[]) {
  const sample = findFile(folder, (path) => TEST_FILE.test(basename(path)), isProject);
  if (usesPytest) {
    const settings = declared + folder.readSettings("pytest.ini");
    return sample !== undefined || /python_files|--doctest/.test(settings) ? "pytest" : undefined;
  }
  if (!sample) return undefined;
  if (folder.has("manage.py")) return "python3 manage.py test";
  const folders = [...programs.map((path) => resolve(folder.root, path)), ...searchPath()];
  if (which("pytest", folders) || !folder.read(sample).includes("TestCase")) return "pytest";
  const [, start] = sample.match(/^(tests?)\//) ?? [];
  return start ? `python3 -m unittest discover -s ${start}` : "python3 -m unittest";
}

/** The project's own environment comes before an active one, which may be another project's. */
function environmentOf(folder: Folder) {
  const [own] = folder.lineage.flatMap((above) =>
    VENV_NAMES.filter((name) => above.has(name) && exists(above.absolute(`${name}/bin`)))
      .map((name) => join(above.path, name))
  );
  const active = ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"].flatMap((v) => Deno.env.get(v) || []);
  const runner = Object.entries(RUNNERS)
    .find(([file, program]) => !own && folder.lineage.some((f) => f.has(file)) && which(program))
    ?.[1];
  // The usual place is named even when it is absent, since the turn may yet make it.
  const environments = [own ?? join(folder.path, ".venv"), ...active];
  return {
    programFolders: environments.map((environment) => join(environment, "bin")),
    prefix: runner ? `${runner} run ` : "",
  };
}

function isProject(folder: Folder): boolean {
  return folder.namesLike(PROJECT_FILES).length > 0 && !/^tests?$/.test(folder.name);
}

function importName(distribution: string): string {
  return distribution.toLowerCase().replace(/[-.]/g, "_");
}
