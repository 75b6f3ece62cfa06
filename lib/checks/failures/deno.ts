import { thrown } from "./_javascript.ts";
import {
  arrowPlace,
  diagnostic,
  has,
  matches,
  placeOf,
  type Reader,
  sections,
  total,
} from "./_reader.ts";

const TEST = /^(\S.*) => (\S.*:\d+:\d+)$|^(\S.*) \(uncaught error\)$/;
const CARETS = /^\s*[~^]+$/;

export const denoTest: Reader = {
  name: "deno test",
  command: /\bdeno test\b/,
  read(lines) {
    const failures = sections(lines, /^ ERRORS$/, /^ FAILURES$/)
      .flatMap((list) => sections(list.body, TEST, /^This error was not caught/))
      .map(({ head: [, name, place, file], body }) => {
        const test = placeOf(place?.replace(/^\.\//, "")) ?? { file: file.replace(/^\.\//, "") };
        return thrown(name ?? "uncaught error", withoutSource(body), test);
      });
    // A test with failed steps is counted, but only its steps are listed.
    const parents = matches(lines, /\.\.\. FAILED \(due to \d+ failed steps?\)/).length;
    const counted = total(lines, /^FAILED \| .*\| (\d+) failed(?: \((\d+) steps?\))?/);
    return {
      failures,
      addsUp: failures.length + parents === counted,
      stoppedEarly: has(lines, / \(uncaught error\)$/),
    };
  },
};

export const denoLint: Reader = {
  name: "deno lint",
  command: /\bdeno lint\b/,
  read(lines) {
    const failures = sections(lines, /^error\[([a-z][\w/-]+)\]: (.*)/, /^$/)
      .map(({ head, body }) => diagnostic(arrowPlace(body) ?? {}, head[1], [head[2]]));
    return {
      failures,
      addsUp: failures.length === total(lines, /^Found (\d+) problems?\b/) &&
        !has(lines, /^Error linting: /),
    };
  },
};

export const denoCheck: Reader = {
  name: "deno check",
  command: /\bdeno check\b/,
  read(lines) {
    const failures = sections(lines, /^(?:error: )?(TS\d+) \[ERROR\]: (.*)/, /^$/)
      .map(({ head, body }) => {
        const { file, line, message } = thrown("", [head[2], ...withoutSource(body)]);
        return diagnostic({ file, line }, head[1], message);
      });
    return { failures, addsUp: failures.length === (total(lines, /^Found (\d+) errors\.$/) || 1) };
  },
};

/** Deno quotes the line of source above a row of carets. */
function withoutSource(body: string[]): string[] {
  return body.filter((line, index) => !CARETS.test(line) && !CARETS.test(body[index + 1] ?? ""));
}
