import { diagnostic, has, locate, matches, type Reader, sections, total } from "./_reader.ts";

const TEST =
  /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --| ) Time elapsed: .* <<< (?:FAILURE|ERROR)!$/;
const COMPILE_ERROR = /^\[ERROR\] (\S.*?):\[(\d+),\d+\] (.*)/;
const TOTALS = /^(?:\[ERROR\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+$/;
const LOG_LINE = /^\[(?:INFO|WARNING|ERROR)\]|^Results ?:|^Running /;
const FRAME = /^\tat ([\w.$]+)\.[^.(]+\((\w+\.\w+):(\d+)\)/;
const FRAMEWORK =
  /^(?:javax?|jdk|sun|junit|org\.(?:junit|testng|assertj|hamcrest|mockito|apache\.maven))\./;

export const maven: Reader = {
  name: "maven",
  // In any later phase, a failing test hides the rest of the build.
  command: /\bmvn[wd]?\b(?!.* (?:verify|package|install|deploy)\b).* test(?!\S|.* \w\S*:)/i,
  read(lines) {
    const tests = sections(lines, TEST, LOG_LINE).map(({ head, body }) => {
      const frames = matches(body, FRAME).filter(([, owner]) => !FRAMEWORK.test(owner))
        .map(([, , file, line]) => ({ file, line: Number(line) }));
      const end = body.findLastIndex((line) => line.startsWith("\t"));
      const message = body.slice(0, end < 0 ? undefined : end)
        .filter((line) => !/^\t(?:at |\.\.\. \d+ more)/.test(line));
      const test = frames.findLast(({ file }) => head[1].includes(file.split(".")[0]));
      return { name: head[1], message, ...locate(frames, test) };
    });
    // The closing message repeats the compiler's errors.
    const closing = lines.findIndex((line) => line.startsWith("[ERROR] Failed to execute goal"));
    const errors = sections(lines.slice(0, closing + 1), COMPILE_ERROR, LOG_LINE)
      .map(({ head: [, file, line, text], body }) =>
        diagnostic({ file, line: Number(line) }, "", [text, ...body])
      );
    return {
      failures: [...errors, ...tests],
      addsUp: tests.length === total(lines, TOTALS),
      // With --quiet, nothing says which modules were skipped.
      stoppedEarly: errors.length > 0 || has(lines, / -rf :/) && !has(lines, /Reactor Summary/) ||
        has(lines, /^\[INFO\] .* SKIPPED$|The forked VM terminated|^\[ERROR\] Crashed tests/),
    };
  },
};
