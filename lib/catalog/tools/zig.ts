import { zigBuild } from "../ecosystems/others.ts";
import type { Tool, ToolSample } from "../types.ts";
import { has, locate, matches, placeOf, sections, total } from "./_reading.ts";

/** A test's heading from `zig build test`, or from `zig test`. Its output begins on the same line. */
const TEST = /^(?:error: '(.+?)' failed: ?|\d+\/\d+ (.+?)\.\.\.)(.*)/;
const FRAME = /^ *(\S+\.zig:\d+):\d+: 0x\w+ in /;
const TOTALS = /^(?:Build Summary: .* tests passed|\d+ passed);(?: \d+ skipped;)? (\d+) failed/;

export const zigTest: Tool = {
  commands: ["zig build test", "zig test"],
  kind: "test",
  detect: {
    in: zigBuild,
    check: ({ place }) =>
      /\.step\(\s*"test"/.test(place.read("build.zig"))
        ? { run: "zig build test", source: "build.zig" }
        : undefined,
  },
  read(lines) {
    const failures = sections(lines, TEST, /^error: |^\d+ passed; |^Build Summary/)
      .map(({ head: [, built, direct, first], body }) => ({
        built,
        direct,
        printed: [first, ...body],
      }))
      .filter(({ built, printed }) => built || has(printed, /FAIL \(/))
      .map(({ built, direct, printed }) => {
        const stack = printed.findIndex((line) => FRAME.test(line));
        const frames = matches(printed, FRAME).map((match) => placeOf(match[1]));
        return {
          name: built ?? direct,
          message: printed.slice(0, stack < 0 ? undefined : stack),
          ...locate(frames),
        };
      });
    return {
      failures,
      addsUp: failures.length === total(lines, TOTALS),
      stoppedEarly: has(lines, / panic: /),
    };
  },
};

export function samples(): ToolSample[] {
  const test = (name: string, sum: string) =>
    `test "${name}" { try @import("std").testing.expectEqual(${sum}); }\n`;
  const build = `pub fn build(b: *@import("std").Build) void {
    const module = b.createModule(.{ .root_source_file = b.path("sum.zig"), .target = b.graph.host });
    b.step("test", "").dependOn(&b.addRunArtifact(b.addTest(.{ .root_module = module })).step);\n}\n`;
  return [{
    needs: { programs: ["zig"], replay: "zig" },
    files: { "build.zig": build },
    check: ["test", "zig build test"],
    source: { file: "sum.zig", old: test("stale", "3, 1 + 1"), fresh: test("recent", "5, 2 + 2") },
    shows: /sum\.zig:1 sum\.test\.recent: expected 5, found 4/,
    weakened: { "sum.zig": "" },
  }];
}
