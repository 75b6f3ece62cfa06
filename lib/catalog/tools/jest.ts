import { javascript } from "../languages/javascript.ts";
import { isCodeFile } from "../languages/mod.ts";
import { hasTestName } from "../paths.ts";
import type { Tool, ToolSample } from "../types.ts";
import { coverageFlags, focusByFiles, placesOfRunner } from "./_focusing.ts";
import {
  BAILS,
  IN_PACKAGE_JSON,
  scriptSample,
  sweepsMember,
  testSource,
  thrown,
} from "./_javascript.ts";
import { has, sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";
import { isSet, jsonKeys } from "./_settings.ts";

const FILE = /^(?:FAIL| FAIL ) (\S.*?)(?: \([\d.]+ m?s(?:, [^)]*)?\))?$/;
const FILE_END = /^ ?PASS |^Test Suites: /;
const CRASH = "Test suite failed to run";

export const jest: Tool = {
  commands: ["jest", "react-scripts test", "craco test"],
  kind: "test",
  language: javascript,
  settings: [{ file: /^jest\.config\.\w+$/ }, jsonKeys(IN_PACKAGE_JSON, "jest")],
  flags: { "rewrites files": ["-u"] },
  bails: ["-b"],
  only: onlyFiles,
  onlyCases: byName("--testNamePattern"),
  async focus(args, folder) {
    const places = placesOfRunner(args, folder);
    const takes = (path: string) =>
      hasTestName(path) || path.includes("__tests__/") && isCodeFile(path);
    const add = ["--coverage=false", "--passWithNoTests", "--runTestsByPath"];
    return places && await focusByFiles({ places, takes, drop: coverageFlags(args), add });
  },
  harmless: /^(--ci|--silent|--runInBand|-i|--watchAll=false|--no-cache|--noStackTrace)$/,
  greenEnding:
    /^Test Suites: (\d+ skipped, )?\d+ passed.*\nTests: +(?!.*failed).*\nSnapshots: +(?!.*failed).*\nTime: .*\nRan all test suites\.\s*(?![^])/m,
  sweeps: (root, member) => sweepsMember(jest, root, member),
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
        failures.length > 0 && isSet(folder, jest, BAILS),
    };
  },
};

export const samples = (): ToolSample[] => [{
  ...scriptSample("test", "jest", ["jest"]),
  ...testSource("", "expect(#).toBe(#)"),
  weakened: { "jest.config.json": { testPathIgnorePatterns: ["sum"] } },
}];
