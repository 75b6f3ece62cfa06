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
