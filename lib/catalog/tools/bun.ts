import type { Failure } from "../../model/checks.ts";
import { managerOf, node, scriptsOf } from "../ecosystems/node.ts";
import { findFile } from "../paths.ts";
import type { Tool, ToolSample } from "../types.ts";
import { testSource, thrown } from "./_javascript.ts";
import { has, sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";
import { bunFanOut } from "./package_managers.ts";

const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/;

export const bunTest: Tool = {
  commands: ["bun test"],
  kind: "test",
  flags: { "rewrites files": ["-u"] },
  fansOut: bunFanOut,
  only: onlyFiles,
  onlyCases: byName("--test-name-pattern"),
  sweeps: true,
  detect: {
    in: node,
    check({ place, members }) {
      const isWanted = members?.every((member) => !scriptsOf(member.place).has("test")) &&
        managerOf(place) === "bun" &&
        findFile(place, (path) => /[._](test|spec)\.[jt]sx?$/.test(path));
      return isWanted ? { run: "bun test", source: "its test files" } : undefined;
    },
  },
  read(all) {
    // A long run repeats its failures at the end.
    const repeat = all.findIndex((line) => /^\d+ tests? failed:$/.test(line));
    const failures = sections(repeat < 0 ? all : all.slice(0, repeat), FILE, /^ \d+ pass$/)
      .flatMap(({ head, body }) => failedTests(head[1], body));
    return {
      failures,
      addsUp: failures.length === total(all, /^ (\d+) fail$/),
      stoppedEarly: has(all, /^# Unhandled error|^Bailed out/),
    };
  },
};

/** Bun prints a test's error, and then its name. */
function failedTests(file: string, lines: string[]): Failure[] {
  const failures: Failure[] = [];
  let start = 0;
  lines.forEach((line, end) => {
    const [, result, name] = line.match(RESULT) ?? [];
    if (result === "fail") {
      const printed = lines.slice(start, end);
      const error = printed.findIndex((text) => /^(error|\w*Error): /.test(text));
      failures.push(thrown(name, error < 0 ? [] : printed.slice(error), { file }));
    }
    if (result) start = end + 1;
  });
  return failures;
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["bun"] },
  files: { "package.json": {}, "bun.lock": "" },
  check: ["test", "bun test"],
  // Bun leaves no frame for a call that a function returns.
  ...testSource('import { expect, it } from "bun:test";', "void expect(#).toBe(#)"),
  weakened: { "sum.test.js": "" },
}];
