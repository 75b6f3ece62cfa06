import type { Sign } from "../lib/model/formatter.ts";

export const SCRIPT_EXTENSIONS = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"];

/** `stem` with each of the space-separated `extensions`. */
export function spellings(stem: string, extensions: string): string[] {
  return extensions.split(" ").map((extension) => `${stem}.${extension}`);
}

export function nodeDependency(name: string): Sign {
  return { files: ["package.json"], has: new RegExp(`"${name}"\\s*:\\s*"`) };
}

export function pythonDependency(name: string): Sign {
  const requirements = ["requirements", "requirements-dev", "requirements_dev", "dev-requirements"]
    .map((stem) => `${stem}.txt`);
  return {
    files: ["pyproject.toml", "Pipfile", "setup.cfg", "requirements/dev.txt", ...requirements],
    has: new RegExp(`^(?:[^#\\n]*[[,]\\s*["']|\\s*["']?)${name}\\s*(?:[<>=~!;@#["']|$)`, "im"),
  };
}

export function preCommitHook(id: string): Sign {
  const has = new RegExp(`^[^#\\n]*\\bid:\\s*["']?${id}\\b`, "m");
  return { files: [".pre-commit-config.yaml"], has };
}

/** Where a project writes down the commands that it runs. */
const COMMAND_FILES = `package.json Makefile justfile Justfile Taskfile.yml mise.toml lefthook.yml
  pyproject.toml tox.ini noxfile.py .pre-commit-config.yaml .gitlab-ci.yml .github/workflows/`
  .split(/\s+/);

/** The project runs `command`, which is a pattern. */
export function runsCommand(command: string): Sign {
  return { files: COMMAND_FILES, has: new RegExp(`^[^#\\n]*\\b${command}`, "m") };
}

/** What can stand between a program and its flag: the rest of the line, or a hook's `args:`. */
const UP_TO_FLAG = /(?:[^\n&|;]|\n +(?:(?!id|run|name)\w+:|- ["']?(?=-))){0,300}?(?<=[\s"'[])/;

/** The project runs `program` with one of the space-separated `flags`. */
export function runsWithFlag(program: string, flags: string): Sign {
  return runsCommand(
    `${program}\\b${UP_TO_FLAG.source}(?:${flags.trim().split(/\s+/).join("|")})(?![a-z-])`,
  );
}
