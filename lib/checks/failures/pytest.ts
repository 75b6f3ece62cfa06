import { has, locate, matches, type Reader, sections } from "./_reader.ts";

const TOTALS = /^(?:=+ )?(\d+ [a-z].*) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/;

export const pytest: Reader = {
  name: "pytest",
  command: /\bpy\.?test\b/i,
  read(lines) {
    const failures = sections(
      lines,
      /^=+ (?:FAILURES|ERRORS) =+$/,
      /^=+ .* =+$|^\d+ \w+.* in [\d.]+s/,
    )
      .flatMap((list) => sections(list.body, /^_+ (?!_ )(.+) _+$/, /^-+ (?:Captured|coverage)/))
      .map(({ head, body }) => {
        const frames = matches(body, /^([^\s>].*?\.py):(\d+):(?: in \S+| \w+)?$/)
          .map(([, file, line]) => ({ file, line: Number(line) }));
        const errors = matches(body, /^E(?: {3}(.*))?$/).map(([, text = ""]) => text);
        const message = errors.length ? errors : body;
        return { name: head[1], message, ...locate(frames.reverse()) };
      });
    const counted = matches(lines, TOTALS).flatMap(([, counts]) => counts.split(", "))
      .filter((count) => / (?:failed|errors?)$/.test(count))
      .reduce((sum, count) => sum + parseInt(count), 0);
    return {
      failures,
      addsUp: failures.length === counted && !has(lines, /^(?:FAIL Required test|ERROR: Coverage)/),
      stoppedEarly: has(lines, /^!{3,} |^INTERNALERROR>|^_+ ERROR collecting |^Fatal Python error/),
    };
  },
};
