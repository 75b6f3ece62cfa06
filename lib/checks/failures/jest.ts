import { bailsOut, thrown } from "./_javascript.ts";
import { has, type Reader, sections, total } from "./_reader.ts";

const FILE = /^(?:FAIL| FAIL ) (\S.*?)(?: \([\d.]+ m?s(?:, [^)]*)?\))?$/;
const FILE_END = /^ ?PASS |^Test Suites: /;
const CRASH = "Test suite failed to run";

export const jest: Reader = {
  name: "jest",
  command: /\bjest\b|\b(?:react-scripts|craco) test\b/,
  read(lines, { folder }) {
    // A long run repeats its failures at the end.
    const repeat = lines.indexOf("Summary of all failing tests");
    const failures = sections(lines.slice(repeat + 1), FILE, FILE_END).flatMap((file) =>
      sections(file.body, /^ {2}● (.+)/, /^ ?\S|^ {2}console\./)
        .filter(({ head }) => head[1] !== "Console")
        .map(({ head, body }) => thrown(head[1], body, { file: file.head[1].replace(/^\.\//, "") }))
    );
    const crashes = failures.filter(({ name }) => name === CRASH).length;
    // A test is listed once for each of its errors.
    const tests = new Set(failures.map(({ file, name }) => `${file}\n${name}`)).size;
    const counted = crashes + total(lines, /^Tests: +(\d+) failed/);
    return {
      failures,
      addsUp: tests <= counted && counted <= failures.length && !has(lines, /^Jest: .*threshold/),
      stoppedEarly: crashes > 0 || has(lines, /^Test Suites: .* of \d+ total/) ||
        failures.length > 0 && bailsOut(folder, /^jest\.config\./),
    };
  },
};
