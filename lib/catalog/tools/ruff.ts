import { Folder } from "../../system/folder.ts";
import type { Tool, ToolSample } from "../types.ts";
import { pythonSection, whereConfigured } from "./_python.ts";
import { arrowPlace, diagnostic, matches, sections, total } from "./_reading.ts";
import { isSet } from "./_settings.ts";
import { withArgs } from "./launchers.ts";

const RULE = String.raw`([A-Z]+\d+|invalid-syntax|SyntaxError):? (?:\[\*\] )?(.*)`;
const FULL = new RegExp(`^${RULE}`);
/** The concise format, and the heading of the full one before 0.13. */
const CONCISE = new RegExp(
  String.raw`^(\S.*?\.(?:pyi?|ipynb|toml))(?::cell \d+)?:(\d+):\d+: ${RULE}`,
);

export const ruff: Tool = {
  commands: ["ruff"],
  kind: "lint",
  settings: [{ file: /^\.?ruff\.toml$/ }, pythonSection("ruff")],
  detect: whereConfigured(() => ruff, (folder) => commandIn(folder, ["."]), "ruff"),
  fromCi: ([args], folder) => ({ run: commandIn(folder, args.filter((word) => word !== "check")) }),
  read(lines) {
    const full = sections(lines, FULL, /^$/).flatMap(({ head, body }) => {
      const place = arrowPlace(body);
      return place ? diagnostic(place, head[1], [head[2]]) : [];
    });
    const concise = matches(lines, CONCISE).map(([, file, line, rule, text]) =>
      diagnostic({ file, line: Number(line) }, rule, [text])
    );
    const failures = [...full, ...concise];
    const counted = total(
      lines,
      /^Found (?:(\d+) errors?|\d+ errors? \(\d+ fixed, (\d+) \w+\))\.$/,
    );
    return {
      failures,
      addsUp: failures.length === counted,
      stoppedEarly: failures.some(({ name }) => /syntax|^E999$/i.test(name)),
    };
  },
};

/** Ruff's settings, or a file that they extend, can make it fix what it finds. */
function commandIn(folder: Folder, args: string[]): string {
  const noFix = isSet(folder, ruff, /^\s*(fix *= *true|extend *=)/m) ? " --no-fix" : "";
  const noFixOnly = isSet(folder, ruff, /^\s*fix-only *= *true/m) ? " --no-fix-only" : "";
  return withArgs(`ruff check${noFix}${noFixOnly}`, args.length ? args : ["."]);
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["ruff"] },
  files: { "ruff.toml": "" },
  check: ["lint", "ruff check ."],
  source: { file: "main.py", old: "print(stale)\n", fresh: "print(recent)\n" },
  shows: /main\.py:1 F821: Undefined name `recent`/,
  weakened: { "ruff.toml": 'lint.ignore = ["F821"]\n' },
}];
