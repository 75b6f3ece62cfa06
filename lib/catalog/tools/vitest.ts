import type { Failure } from "../../model/checks.ts";
import { javascript } from "../languages/javascript.ts";
import { hasTestName } from "../paths.ts";
import type { Tool, ToolSample } from "../types.ts";
import { coverageFlags, focusByFiles, placesOfRunner } from "./_focusing.ts";
import { BAILS, scriptSample, sweepsMember, testSource, thrown } from "./_javascript.ts";
import { has, sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";
import { isSet } from "./_settings.ts";

const HEAD = /^ FAIL {2}(?:(\|[^|]+\| | \S+ {2}))?(\S.*?)(?: > (.*)| \[ .* \])?$/;
/** From `test: {` to the brace with the same indentation, or on one line. */
const TEST_BLOCK = /^([ \t]*)test: *\{$[^]*?^\1\}|\btest: *\{.*/m;
const END = /^⎯|^ Test Files /;

export const vitest: Tool = {
  commands: ["vitest"],
  kind: "test",
  language: javascript,
  settings: [
    { file: /^vitest\.(config|workspace)\.\w+$/ },
    { file: /^vite\.config\.\w+$/, part: (text) => text.match(TEST_BLOCK)?.[0] ?? "" },
  ],
  flags: { "never ends": ["watch", "dev", "-w", "--ui"], "rewrites files": ["-u"] },
  only: onlyFiles,
  onlyCases: byName("--testNamePattern"),
  async focus(args, folder) {
    const places = placesOfRunner(args, folder);
    const add = ["--coverage.enabled=false", "--passWithNoTests"];
    return places &&
      await focusByFiles({ places, takes: hasTestName, drop: coverageFlags(args), add });
  },
  harmless:
    /^(run|--run|--watch=false|--no-watch|--silent(=.*)?|--reporter=(default|verbose|dot|basic))$/,
  greenEnding:
    /^ Test Files +\d+ passed.*\n +Tests +\d+ passed.*\n( +Type Errors +no errors\n)? +Start at .*\n +Duration .*\s*(?![^])/m,
  avoiding: (files) =>
    files.every(hasTestName) ? files.map((file) => `--exclude=${file}`) : undefined,
  sweeps: (root, member) => sweepsMember(vitest, root, member),
  read(lines, { folder }) {
    // With colours, jest heads a file in the same way.
    if (!has(lines, END)) return { failures: [], addsUp: false };
    // Tests that fail with the same error are listed together above it.
    let error: Failure | undefined;
    const failures = sections(lines, HEAD, END).reverse()
      .map(({ head: [, project = "", file, test], body }) => {
        const name = `${project}${test ?? "failed to load"}`;
        if (body.length || !error) return error = thrown(name, body, { file });
        return { ...error, name, file, line: error.file === file ? error.line : undefined };
      });
    const unhandled = sections(
      lines,
      /^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯/,
      /^⎯|^This error originated/,
    )
      .map(({ head, body }) => thrown(head[1], body));
    const suites = total(lines, /^⎯+ Failed Suites (\d+) /);
    return {
      failures: [...failures.reverse(), ...unhandled],
      addsUp: failures.length === suites + total(lines, /^ +Tests {2}(\d+) failed/) &&
        !has(lines, /^ERROR: Coverage /),
      stoppedEarly: suites > 0 || has(lines, /^ +Errors {2}\d/) ||
        failures.length > 0 && isSet(folder, vitest, BAILS),
    };
  },
};

export const samples = (): ToolSample[] => [{
  ...scriptSample("test", "vitest run", ["vitest"]),
  ...testSource('import { expect, it } from "vitest";', "expect(#).toBe(#)"),
  weakened: { "vite.config.js": 'export default {\n\ttest: {\n\t\texclude: ["*"],\n\t},\n};\n' },
}];
