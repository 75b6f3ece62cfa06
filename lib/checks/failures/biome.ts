import { diagnostic, has, matches, type Reader, sections, total } from "./_reader.ts";

const HEAD = /^(\S.*?)(?::(\d+):\d+)? ([a-z][\w/]*)(?: {2}[A-Z]+ )* ━+$/;

export const biome: Reader = {
  name: "biome",
  command: /\bbiome\b/,
  read(lines, { script }) {
    const warningsFail = script.includes("--error-on-warnings");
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
