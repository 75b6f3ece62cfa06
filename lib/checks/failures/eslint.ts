import { diagnostic, matches, type Reader, sections, total } from "./_reader.ts";

const PROBLEM = /^ +(\d+):\d+ +(error|warning) +(\S.*)/;

export const eslint: Reader = {
  name: "eslint",
  command: /\beslint\b/,
  read(lines, { script }) {
    const problems = sections(lines, /^\/.*/, /^$/).flatMap(({ head: [file], body }) =>
      matches(body, PROBLEM).map(([, line, severity, text]) => {
        const columns = text.split(/ {2,}/);
        const rule = columns.length > 1 ? columns.pop()! : "";
        return { severity, ...diagnostic({ file, line: Number(line) }, rule, [columns.join(" ")]) };
      })
    );
    const warningsFail = script.includes("--max-warnings") ||
      lines.some((line) => line.startsWith("ESLint found too many warnings"));
    return {
      failures: problems.filter(({ severity }) => warningsFail || severity === "error"),
      addsUp: problems.length === total(lines, /^✖ (\d+) problems? \(/),
      stoppedEarly: problems.some(({ message }) => message[0].startsWith("Parsing error")),
    };
  },
};
