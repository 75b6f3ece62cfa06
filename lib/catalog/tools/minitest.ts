import { bundler } from "../ecosystems/bundler.ts";
import type { Tool, ToolSample } from "../types.ts";
import { locate, matches, placeOf, sections, total } from "./_reading.ts";

/** As in `SumTest#test_adds [test/sum_test.rb:3]:`. An error has its place in the frames. */
const TITLE = /^(\S.*?)(?: \[(.*:\d+)\])?:$/;
const FRAME = /^ +(\S+:\d+):in /;

/** Rails and Rake's test tasks start it. */
export const minitest: Tool = {
  commands: ["minitest", "rails test"],
  kind: "test",
  bails: ["-f"],
  detect: {
    in: bundler,
    check: ({ place }) =>
      place.has("bin/rails") && place.has("test/test_helper.rb")
        ? { run: "rails test", source: "bin/rails" }
        : undefined,
  },
  read(lines) {
    const failures = sections(lines, /^(?: *\d+\) )?(?:Failure|Error):$/, /^$/)
      .flatMap(({ body: [title = "", ...body] }) => {
        const [, name, place] = title.match(TITLE) ?? [];
        const frames = matches(body, FRAME).map((match) => placeOf(match[1]));
        const message = body.filter((line) => !FRAME.test(line));
        return name?.includes("#") ? { name, message, ...locate(frames, placeOf(place)) } : [];
      });
    return {
      failures,
      addsUp: failures.length === total(lines, /^\d+ runs, .* (\d+) failures, (\d+) errors/),
    };
  },
};

export const samples = (): ToolSample[] => [{
  needs: { programs: ["rake"], replay: "minitest" },
  files: { Rakefile: 'require "rake/testtask"\nRake::TestTask.new\n' },
  check: ["test", "rake test"],
  source: {
    file: "test/test_sum.rb",
    start: 'require "minitest/autorun"\nclass SumTest < Minitest::Test\n',
    old: "  def test_stale = assert_equal(3, 1 + 1)\nend\n",
    fresh: "  def test_recent = assert_equal(5, 2 + 2)\n",
  },
  shows: /test\/test_sum\.rb:3 SumTest#test_recent\n +Expected: 5\n +Actual: 4/,
  weakened: { "test/test_sum.rb": "" },
}];
