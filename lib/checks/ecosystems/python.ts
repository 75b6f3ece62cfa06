import { basename, join } from "@std/path";
import { exists } from "../../system/files.ts";
import { which } from "../../system/which.ts";
import type { Folder } from "../_folder.ts";
import { holdsFile } from "../_holds_file.ts";
import { detected, type Ecosystem, type FoundCheck, type Kind } from "./_ecosystem.ts";

const DECLARATIONS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|.*requirements.*\.txt)$/;
const OWN_FILES = {
  pytest: /^(\.?pytest\.(ini|toml)|conftest\.py)$/,
  ruff: /^\.?ruff\.toml$/,
  flake8: /^\.flake8$/,
  mypy: /^\.?mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
  basedpyright: /^pyrightconfig\.json$/,
};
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
    [root, ...root.children.filter(({ name }) => /^tests?$/.test(name))]
      .some((folder) => folder.namesLike(TEST_FILE).length > 0),
  read(folder) {
    const files = declarationsIn(folder);
    const { programFolders, prefix } = environmentOf(folder);
    const checks: FoundCheck[] = [];
    const add = (kind: Kind, run: string, source: string) =>
      checks.push(detected(folder, kind, prefix + run, source));
    /** The file that configures a tool, or else one that depends on it. */
    const asking = (tool: Tool, here = files, place = folder): string | undefined => {
      const mention = new RegExp(
        `^\\[(tool[.:])?${tool}[\\].]|(^\\s*|["'])${tool}(?![\\w.-])`,
        "m",
      );
      return place.namesLike(OWN_FILES[tool])[0] ??
        [...here.keys()].find((file) => mention.test(here.get(file)!));
    };

    const pytest = asking("pytest") ??
      folder.lineage.slice(1).map((f) => asking("pytest", declarationsIn(f), f)).find(Boolean);
    const test = testCommand(folder, [...files.values()].join("\n"), !!pytest, programFolders);
    if (test) add("test", test, pytest ?? "its test files");

    const settings = ["pyproject.toml", "ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini"]
      .map((file) => folder.has(file) ? folder.read(file) : "").join("\n") + files.get("setup.cfg");
    const fixes = /^\s*(fix(-only)?\s*=\s*true|extend\s*=)/m.test(settings);
    const namesFiles = /^\[(tool\.)?mypy\]\n((?!\[).*\n)*?(files|packages|modules)\s*=/m;
    const sources = folder.has("src") ? "src" : ".";
    const pyright = [...files.values()].join().includes("basedpyright")
      ? "basedpyright"
      : "pyright";
    const commands: [Tool, Kind, string][] = [
      ["ruff", "lint", fixes ? "ruff check --no-fix --no-fix-only ." : "ruff check ."],
      ["flake8", "lint", "flake8 --extend-exclude .venv,venv"],
      ["mypy", "typecheck", namesFiles.test(settings) ? "mypy" : `mypy ${sources}`],
      [pyright, "typecheck", pyright],
    ];
    for (const [tool, kind, run] of commands) {
      const source = asking(tool);
      if (source) add(kind, run, source);
    }

    const manifest = files.get("pyproject.toml") ?? "";
    const name = manifest.match(
      /^\[(?:project|tool\.poetry)\]\n(?:(?!\[).*\n)*?name\s*=\s*.([\w.-]+)/m,
    );
    // As `python -m pytest` does, for code that is not installed anywhere.
    const uninstalled = sources === "." && !Deno.env.get("PYTHONPATH");
    return [{
      ecosystem: python.name,
      folder: folder.path,
      name: name ? importName(name[1]) : undefined,
      needs: [...files.values()].join("\n").match(/(?<=^\s{0,8}|["'])[\w.-]+/gm)?.map(importName),
      checks,
      setting: { programFolders, env: uninstalled ? { PYTHONPATH: "." } : undefined },
      absorbs: (below) =>
        !below.has("pyproject.toml") && !below.has("setup.py") && checks.length > 0,
    }];
  },
};

function declarationsIn(folder: Folder): Map<string, string> {
  const withoutComments = (file: string) => folder.read(file).replace(/(^|[ \t]+)#.*/gm, "");
  return new Map(folder.namesLike(DECLARATIONS).map((file) => [file, withoutComments(file)]));
}

function importName(distribution: string): string {
  return distribution.toLowerCase().replace(/[-.]/g, "_");
}

/** With no test to find, pytest fails. */
function testCommand(folder: Folder, declared: string, usesPytest: boolean, programs: string[]) {
  let sample = "";
  const hasTests = holdsFile(folder, (path) => TEST_FILE.test(basename(sample = path)));
  if (usesPytest) return (hasTests || /python_files|--doctest/.test(declared)) && "pytest";
  if (!hasTests || !TEST_FILE.test(basename(sample))) return undefined;
  if (folder.has("manage.py")) return "python3 manage.py test";
  const installed = which("pytest", programs.map((path) => join(folder.root, path))) ??
    which("pytest");
  if (installed || !/\bunittest\b.*\bTestCase\b/s.test(folder.read(sample))) return "pytest";
  const [top, below] = sample.split("/");
  const start = below && /^tests?$/.test(top) ? ` discover -s ${top}` : "";
  return `python3 -m unittest${start}`;
}

/** The project's own environment comes before an active one, which may be another project's. */
function environmentOf(folder: Folder) {
  const own = folder.lineage.flatMap((above) =>
    VENV_NAMES.filter((name) => above.has(name) && exists(above.absolute(`${name}/bin`)))
      .map((name) => join(above.path, name))
  );
  const active = ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"].flatMap((v) => Deno.env.get(v) || []);
  const runner = Object.entries(RUNNERS)
    .find(([file, program]) => !own.length && folder.has(file) && which(program))?.[1];
  // The usual place is named even when it is empty, since the turn may yet make it.
  const environments = [own[0] ?? join(folder.path, ".venv"), ...active];
  return {
    programFolders: environments.map((environment) => join(environment, "bin")),
    prefix: runner ? `${runner} run ` : "",
  };
}
