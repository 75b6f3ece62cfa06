import { javascript } from "../languages/javascript.ts";
import type { Tool, ToolSample } from "../types.ts";
import { BAILS, IN_PACKAGE_JSON, scriptSample, testSource, thrown } from "./_javascript.ts";
import { sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";
import { isSet, jsonKeys } from "./_settings.ts";

const COUNT = /^ {2}(\d+) failing$/;

export const mocha: Tool = {
  commands: ["mocha", "_mocha"],
  kind: "test",
  language: javascript,
  settings: [{ file: /^\.mocharc(\.\w+)?$/ }, jsonKeys(IN_PACKAGE_JSON, "mocha")],
  flags: { "never ends": ["-w"] },
  only: onlyFiles,
  // It would run a file that it is given even where its settings pass over that.
  onlyCases: byName("--grep", { takesFiles: false }),
  bails: ["-b"],
  read(lines, { folder }) {
    const failures = sections(lines, COUNT, /^ {2}\d+ passing|^-+\|/)
      .flatMap((list) => sections(list.body, /^ {2}\d+\) (.*)/, /^npm |^> /))
      .map(({ head, body }) => {
        const all = [head[1], ...body];
        const titleLines = all.findIndex((line) => line.endsWith(":")) + 1;
        const name = all.slice(0, titleLines).map((line) => line.trim()).join(" > ").slice(0, -1);
        const error = all.slice(titleLines);
        const lastFrame = error.findLastIndex((line) => /^ +at /.test(line));
        return thrown(name, lastFrame < 0 ? error : error.slice(0, lastFrame + 1));
      });
    return {
      failures,
      addsUp: failures.length === total(lines, COUNT) &&
        !lines.some((line) => line.startsWith("ERROR: Coverage ")),
      stoppedEarly: failures.some(({ name }) => /" hook\b|^Uncaught error outside/.test(name)) ||
        failures.length > 0 && isSet(folder, mocha, BAILS),
    };
  },
};

export const samples = (): ToolSample[] => [{
  ...scriptSample("test", "mocha sum.test.js", ["mocha"]),
  ...testSource('const assert = require("node:assert");'),
  weakened: { ".mocharc.json": { ignore: ["sum.test.js"] } },
}];
