import { join } from "@std/path";
import { foldersUp, readText } from "../../system/files.ts";
import { diagnostic, type Reader, sections, total } from "./_reader.ts";

/** The plain form, that of `--pretty`, and an error that has no place. */
const HEAD = /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+): (.*)/;
/** While there are errors of syntax or settings, tsc reports no others. */
const BEFORE_TYPES = /^TS(?:1\d{3}|17\d{3}|5\d{3})$/;

export const tsc: Reader = {
  name: "tsc",
  command: /\b(?:tsc|tsgo)\b/,
  read(lines, { script, folder }) {
    const failures = sections(lines, HEAD, /^(?! {2})/)
      .map(({ head: [, file, line, prettyLine, code, text], body }) =>
        diagnostic({ file, line: Number(line ?? prettyLine) || undefined }, code, [text, ...body])
      );
    const counted = total(lines, /^Found (\d+) errors?(?: in .*|\.)$/);
    return {
      failures,
      addsUp: !counted || counted === failures.length,
      stoppedEarly: failures.every(({ name }) => BEFORE_TYPES.test(name)) ||
        failures.some(({ file }) => !file || file.endsWith(".json")) ||
        / (?:-b|--build)\b/.test(script) && !buildsPastErrors(folder),
    };
  },
};

/** Before 5.6, a build skipped the projects that depend on one with errors. */
function buildsPastErrors(folder: string): boolean {
  const manifest = foldersUp(folder).map((each) =>
    join(each, "node_modules/typescript/package.json")
  )
    .map((file) => readText(file)).find(Boolean);
  return /"version": "(?:5\.[6-9]|[6-9]\.)/.test(manifest ?? "");
}
