import { hasFlag } from "../../text/parse_options.ts";
import type { Tool, ToolSample } from "../types.ts";
import { IN_PACKAGE_JSON, scriptSample } from "./_javascript.ts";
import { diagnostic, matches, sections, total } from "./_reading.ts";
import { jsonKeys } from "./_settings.ts";

const PROBLEM = /^ +(\d+):\d+ +(error|warning) +(\S.*)/;

export const eslint: Tool = {
  commands: ["eslint", "next lint", "ng lint", "expo lint"],
  kind: "lint",
  settings: [
    { file: /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore)$/ },
    jsonKeys(IN_PACKAGE_JSON, "eslintConfig", "eslintIgnore"),
  ],
  flags: { "rewrites files": ["--fix-type *"] },
  sweeps: true,
  read(lines, { words }) {
    const problems = sections(lines, /^\/.*/, /^$/).flatMap(({ head: [file], body }) =>
      matches(body, PROBLEM).map(([, line, severity, text]) => {
        const columns = text.split(/ {2,}/);
        const rule = columns.length > 1 ? columns.pop()! : "";
        return { severity, ...diagnostic({ file, line: Number(line) }, rule, [columns.join(" ")]) };
      })
    );
    const warningsFail = hasFlag(words, "--max-warnings") ||
      lines.some((line) => line.startsWith("ESLint found too many warnings"));
    return {
      failures: problems.filter(({ severity }) => warningsFail || severity === "error"),
      addsUp: problems.length === total(lines, /^✖ (\d+) problems? \(/),
      stoppedEarly: problems.some(({ message }) => message[0].startsWith("Parsing error")),
    };
  },
};

export function samples(): ToolSample[] {
  const sample = scriptSample("lint", "eslint main.js", ["eslint"]);
  const config = (level: string) => `export default [{ rules: { "no-undef": "${level}" } }];\n`;
  return [{
    ...sample,
    files: { ...sample.files, "eslint.config.mjs": config("error") },
    source: { file: "main.js", old: "stale();\n", fresh: "recent();\n" },
    shows: /main\.js:1 no-undef: 'recent' is not defined/,
    weakened: { "eslint.config.mjs": config("off") },
  }];
}
