import { hasFlag } from "../../text/parse_options.ts";
import type { Tool, ToolSample } from "../types.ts";
import { scriptSample, whereInstalled } from "./_javascript.ts";
import { diagnostic, diagnostics, matches, placeOf, sections, total } from "./_reading.ts";

const HEAD = /^ {2}([×x⚠!]) (?:(\S+\(\S+\)): )?(.*)/;
const PLACE = /^ +(?:╭─|,-)\[(.*)\]$/;
/** What it prints when an agent's variables are set: `a.js:1:1: error eslint(no-debugger): …` */
const forAgents = (severity: string) =>
  new RegExp(`^(?<file>\\S.*?):(?<line>\\d+):\\d+: ${severity}(?: (?<rule>\\S+))?: (?<text>.*)`);

export const oxlint: Tool = {
  commands: ["oxlint"],
  kind: "lint",
  settings: [{ file: /^(\.oxlintrc(\.\w+)?|oxlint\.config\.\w+)$/ }],
  flags: { "rewrites files": ["--fix-suggestions", "--fix-dangerously"] },
  sweeps: true,
  detect: whereInstalled(() => oxlint, "oxlint"),
  readsOnlyOwn: true,
  read(lines, { words }) {
    const warningsFail = hasFlag(words, "--deny-warnings", "--max-warnings");
    const drawn = sections(lines, HEAD, /^$/).flatMap(
      ({ head: [, mark, rule = "", text], body }) => {
        const place = placeOf(matches(body, PLACE)[0]?.[1]);
        return place && (warningsFail || "×x".includes(mark))
          ? diagnostic(place, rule, [text])
          : [];
      },
    );
    const listed = diagnostics(lines, forAgents(warningsFail ? "(?:error|warning)" : "error"));
    const counts = warningsFail
      ? /^Found (\d+) warnings? and (\d+)/
      : /^Found \d+ warnings? and (\d+)/;
    const failures = [...drawn, ...listed];
    return {
      failures,
      addsUp: drawn.length === total(lines, counts),
      stoppedEarly: failures.some(({ name }) => !name),
    };
  },
};

export const samples = (): ToolSample[] =>
  ["oxlint", "oxlint --format=agent"].map((command) => {
    const sample = scriptSample("lint", command, ["oxlint"]);
    const config = (level: string) => ({ ".oxlintrc.json": { rules: { "no-undef": level } } });
    return {
      ...sample,
      files: { ...sample.files, ...config("error") },
      source: { file: "main.js", old: "stale();\n", fresh: "recent();\n" },
      shows: /main\.js:1 eslint\(no-undef\): 'recent' is not defined/,
      weakened: config("off"),
    };
  });
