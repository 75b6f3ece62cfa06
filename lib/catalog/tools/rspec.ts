import type { Failure } from "../../model/checks.ts";
import { bundler, gemsOf } from "../ecosystems/bundler.ts";
import type { Tool, ToolSample } from "../types.ts";
import { locate, matches, placeOf, sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";

const LOAD_ERROR = /^An error occurred (?:while loading (\S+?)\.(?: |$)|in (.*))/;
const FRAME = /^ *# (\S.*?:\d+)(?::in .*)?$/;

export const rspec: Tool = {
  commands: ["rspec"],
  kind: "test",
  settings: [{ file: /^\.rspec$/ }],
  only: onlyFiles,
  // It would run a file that it is given even where its settings pass over that.
  onlyCases: byName("--example-matches", { takesFiles: false }),
  detect: {
    in: bundler,
    check: ({ place }) =>
      gemsOf(place).some((gem) => /^rspec(-|$)/.test(gem)) && place.has("spec")
        ? { run: "rspec", source: "Gemfile" }
        : undefined,
  },
  cannotStart: [/Could not find .* in (?:locally installed gems|any of the sources)/],
  read(lines) {
    const failures = sections(lines, /^Failures:$/, /^Finished in /)
      .flatMap((list) => sections(list.body, /^ {2}\d+\) (.*)/, /^\S/))
      .map(({ head, body }) => raised(head[1], body));
    const outside = sections(lines, LOAD_ERROR, /^Finished in /)
      .map(({ head, body }) => raised(head[2] ?? "failed to load", body));
    return {
      failures: [...outside, ...failures],
      addsUp: failures.length === total(lines, /^\d+ examples?, (\d+) failures?/),
      stoppedEarly: outside.length > 0,
    };
  },
};

function raised(name: string, body: string[]): Failure {
  const frames = matches(body, FRAME).map(([, place]) => placeOf(place.replace(/^\.\//, "")));
  const message = body.filter((line) =>
    !FRAME.test(line) && !/^ *(Failure\/Error:|rspec )/.test(line)
  );
  return { name, message, ...locate(frames) };
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["bundle", "rspec"], replay: "rspec" },
  files: { "Gemfile": 'gem "rspec"\n', ".gitignore": "*.lock\n" },
  check: ["test", "bundle exec rspec"],
  source: {
    file: "spec/sum_spec.rb",
    old: 'RSpec.describe("sum") { it("stale") { expect(1 + 1).to eq(3) } }\n',
    fresh: 'RSpec.describe("sum") { it("recent") { expect(2 + 2).to eq(5) } }\n',
  },
  shows: /spec\/sum_spec\.rb:1 sum recent\n +expected: 5\n +got: 4/,
  weakened: { ".rspec": "--exclude-pattern spec/sum_spec.rb\n" },
}];
