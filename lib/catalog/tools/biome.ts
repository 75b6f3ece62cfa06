import type { Tool, ToolSample } from "../types.ts";
import { scriptSample, whereInstalled } from "./_javascript.ts";
import { diagnostic, has, matches, sections, total } from "./_reading.ts";

const HEAD = /^(\S.*?)(?::(\d+):\d+)? ([a-z][\w/]*)(?: {2}[A-Z]+ )* ━+$/;

export const biome: Tool = {
  commands: ["biome"],
  kind: "lint",
  settings: [{ file: /^biome\.jsonc?$/ }],
  flags: { "rewrites files": ["--unsafe"] },
  sweeps: true,
  detect: whereInstalled(() => biome, "@biomejs/biome", "biome lint ."),
  read(lines, { words }) {
    const warningsFail = words.includes("--error-on-warnings");
    const failing = warningsFail ? /^ {2}[×✖!⚠] (.*)/ : /^ {2}[×✖] (.*)/;
    const failures = sections(lines, HEAD, /^\S/).flatMap(
      ({ head: [, file, line, rule], body }) => {
        const text = body.find(Boolean)?.match(failing)?.[1];
        if (!text) return [];
        // Only its diff tells one badly formatted file from the same file made worse.
        const diff = rule === "format" ? matches(body, /^[ \d]+│ ([-+] .*)/).map((m) => m[1]) : [];
        return diagnostic({ file, line: Number(line) || undefined }, rule, [text, ...diff]);
      },
    );
    const counted = total(lines, /^Found (\d+) errors?\.$/) +
      (warningsFail ? total(lines, /^Found (\d+) warnings?\.$/) : 0);
    return {
      failures,
      addsUp: failures.length === counted,
      stoppedEarly: failures.some(({ name }) => name === "parse") ||
        has(lines, /^ +\d+ more lines truncated/),
    };
  },
};

export const samples = (): ToolSample[] => [{
  ...scriptSample("lint", "biome lint main.js", ["@biomejs/biome"]),
  source: { file: "main.js", old: "export const stale = (a) => a == 1;\n", fresh: "debugger;\n" },
  shows: /main\.js:1 lint\/suspicious\/noDebugger: /,
  weakened: { "biome.json": { linter: { enabled: false } } },
}];
