import { diagnostic, has, matches, type Reader, total } from "./_reader.ts";

const ERROR = /^(\S.*?\.pyi?)(?::(\d+))?(?::\d+){0,3}: error: (.*?)(?: {2}\[([a-z-]+)\])?$/;

export const mypy: Reader = {
  name: "mypy",
  command: /\bd?mypy\b/i,
  read(lines) {
    const failures = matches(lines, ERROR).map(([, file, line, text, code = ""]) =>
      diagnostic({ file, line: Number(line) || undefined }, code, [text])
    );
    return {
      failures,
      addsUp: failures.length === total(lines, /^Found (\d+) errors? in \d+ files? \(/),
      stoppedEarly: has(lines, /\(errors prevented further checking\)$|: note: \(Skipping most/),
    };
  },
};
