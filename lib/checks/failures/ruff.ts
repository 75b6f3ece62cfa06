import { arrowPlace, diagnostic, matches, type Reader, sections, total } from "./_reader.ts";

const RULE = String.raw`([A-Z]+\d+|invalid-syntax|SyntaxError):? (?:\[\*\] )?(.*)`;
const FULL = new RegExp(`^${RULE}`);
/** The concise format, and the heading of the full one before 0.13. */
const CONCISE = new RegExp(
  String.raw`^(\S.*?\.(?:pyi?|ipynb|toml))(?::cell \d+)?:(\d+):\d+: ${RULE}`,
);

export const ruff: Reader = {
  name: "ruff",
  command: /\bruff\b(?! format)/i,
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
