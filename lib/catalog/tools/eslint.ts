import { extname } from "@std/path";
import { hasFlag, parseOptions } from "../../text/parse_options.ts";
import { javascript } from "../languages/javascript.ts";
import { languageOf } from "../languages/mod.ts";
import type { Tool, ToolSample } from "../types.ts";
import { focusByFiles } from "./_focusing.ts";
import { IN_PACKAGE_JSON, scriptSample } from "./_javascript.ts";
import { diagnostic, matches, sections, total } from "./_reading.ts";
import { jsonKeys, settingsIn } from "./_settings.ts";

const VALUED = "-c --config --ext --ignore-path --ignore-pattern --max-warnings -f --format -o " +
  "--cache-location --cache-strategy --rule --rulesdir --plugin --parser --concurrency --flag";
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
  async focus(args, folder, program) {
    // The wrappers choose their own files.
    if (program !== "eslint") return undefined;
    const options = parseOptions(args, VALUED);
    const settings = folder.lineage.flatMap((above) => [...settingsIn(above, eslint)]);
    const isFlat = settings.some(([name]) => name.startsWith("eslint.config"));
    // A named file is linted whatever its ending, and a folder's only where something lists that.
    const listing = [
      ...args,
      ...options.has("--ext") ? [] : [".js", ...settings.map(([, text]) => text)],
    ].join(" ");
    const takes = (path: string) =>
      languageOf(path) === javascript &&
      (isFlat || new RegExp(`[.,{ ]${extname(path).slice(1)}\\b(?![/-])`).test(listing));
    return await focusByFiles({
      places: options.operands,
      takes,
      add: isFlat ? ["--no-warn-ignored"] : [],
    });
  },
  read(lines, { words }) {
    const problems = sections(lines, /^\/.*/, /^$|^ +0:0 +warning +File ignored/).flatMap((
      { head: [file], body },
    ) =>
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
