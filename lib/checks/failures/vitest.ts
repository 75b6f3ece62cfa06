import { bailsOut, thrown } from "./_javascript.ts";
import { type Failure, has, type Reader, sections, total } from "./_reader.ts";

const HEAD = /^ FAIL {2}(?:(\|[^|]+\| | \S+ {2}))?(\S.*?)(?: > (.*)| \[ .* \])?$/;
const END = /^⎯|^ Test Files /;

export const vitest: Reader = {
  name: "vitest",
  command: /\bvitest\b/,
  read(lines, { folder }) {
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
        failures.length > 0 && bailsOut(folder, /^vite(st)?\.config\./),
    };
  },
};
