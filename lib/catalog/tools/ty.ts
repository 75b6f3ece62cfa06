import type { Tool, ToolSample } from "../types.ts";
import { PYTHON_TYPE_ERRORS, pythonSection, whereConfigured } from "./_python.ts";
import { arrowPlace, diagnostic, diagnostics, sections, total } from "./_reading.ts";

export const ty: Tool = {
  commands: ["ty check"],
  kind: "typecheck",
  settings: [{ file: /^ty\.toml$/ }, pythonSection("ty")],
  flags: { "never ends": ["-W"], "rewrites files": ["--add-ignore"] },
  detect: whereConfigured(() => ty, () => "ty check", "ty"),
  readsOnlyOwn: true,
  read(lines) {
    const full = sections(lines, /^(?:error|warning)\[([a-z-]+)\]: (.*)/, /^$/)
      .map(({ head, body }) => diagnostic(arrowPlace(body) ?? {}, head[1], [head[2]]));
    const failures = [...full, ...diagnostics(lines)];
    return { failures, addsUp: failures.length === total(lines, /^Found (\d+) diagnostics?$/) };
  },
};

export const samples = (): ToolSample[] => [{
  needs: { programs: ["ty"], replay: "ty" },
  files: { "ty.toml": "" },
  check: ["typecheck", "ty check"],
  source: PYTHON_TYPE_ERRORS,
  shows: /main\.py:1 invalid-assignment: .*Literal\[1\]/,
  weakened: { "ty.toml": 'rules.invalid-assignment = "ignore"\n' },
}];
