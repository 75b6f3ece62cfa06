import { fileRequiring } from "../ecosystems/pypi.ts";
import type { Tool, ToolSample } from "../types.ts";
import { PYTHON_TYPE_ERRORS, pythonSection, whereConfigured } from "./_python.ts";
import { diagnostic, has, sections, total } from "./_reading.ts";
import { isSet } from "./_settings.ts";

const FINDING = /^ {2}(\S.*?):(\d+):\d+ - (error|warning): (.*)/;

export const pyright: Tool = {
  commands: ["pyright", "basedpyright"],
  kind: "typecheck",
  settings: [{ file: /^pyrightconfig\.jsonc?$/ }, pythonSection("(based)?pyright")],
  detect: whereConfigured(
    () => pyright,
    (folder) =>
      fileRequiring(folder, "basedpyright") || isSet(folder, pyright, /basedpyright/)
        ? "basedpyright"
        : "pyright",
  ),
  read(lines, { words }) {
    // basedpyright fails on warnings unless it is told otherwise.
    const warningsFail = words.includes("--warnings") || has(lines, /^0 errors, .* notes?$/);
    const failures = sections(lines, FINDING, /^(?!\s{4})/)
      .filter(({ head }) => warningsFail || head[3] === "error")
      .map(({ head: [, file, line, , text], body }) =>
        diagnostic({ file, line: Number(line) }, "", [text, ...body])
      );
    const counts = warningsFail ? /^(\d+) errors?, (\d+) warn/ : /^(\d+) errors?, \d+ warn/;
    return { failures, addsUp: failures.length === total(lines, counts) };
  },
};

export const samples = (): ToolSample[] =>
  ["pyright", "basedpyright"].map((name) => ({
    needs: { programs: [name], replay: name, isNeverInstalled: name !== "pyright" },
    files: { "pyproject.toml": `[tool.${name}]\n` },
    check: ["typecheck", name],
    source: PYTHON_TYPE_ERRORS,
    shows: /main\.py:1\n +Type "Literal\[1\]" is not assignable/,
    weakened: { "pyproject.toml": `[tool.${name}]\nreportAssignmentType = false\n` },
  }));
