import { mix } from "../ecosystems/others.ts";
import type { Tool, ToolSample } from "../types.ts";
import { diagnostic, has, locate, matches, placeOf, sections, total } from "./_reading.ts";
import { onlyFiles } from "./_selecting.ts";
import { linesLike } from "./_settings.ts";

/** As in `(app 0.1.0) lib/sum.ex:2: Sum.add/2`. */
const FRAME = /^ +(?:\(.*?\) )?(\S+\.exs?:\d+): /;

export const mixTest: Tool = {
  commands: ["mix test"],
  kind: "test",
  settings: [linesLike(/^test_helper\.exs$/, /exclude/)],
  bails: ["--max-failures"],
  only: onlyFiles,
  detect: { in: mix, check: () => ({ run: "mix test", source: "mix.exs", lock: "mix" }) },
  cannotStart: [
    /\*\* \(Mix\) (?:Can't continue due to errors on dependencies|Could not find an SCM).*/m,
  ],
  read(lines, { folder }) {
    const tests = sections(lines, /^ +\d+\) ((?:test|doctest|property) .*)/, /^\S/)
      .map(({ head, body: [place = "", ...body] }) => {
        const stack = body.indexOf("     stacktrace:");
        // A library's frames have paths from its own root.
        const frames = matches(body, FRAME).map((match) => placeOf(match[1]))
          .filter((frame) => folder.has(frame!.file));
        const message = body.slice(0, stack < 0 ? undefined : stack);
        return { name: head[1], message, ...locate(frames, placeOf(place.trim())) };
      });
    const errors = sections(lines, /^ +error: (.*)/, /^$/).flatMap(({ head, body }) => {
      const place = placeOf(matches(body, /^ +└─ (\S+\.exs?:\d+)/)[0]?.[1]);
      return place ? diagnostic(place, "", [head[1]]) : [];
    });
    return {
      failures: [...errors, ...tests],
      addsUp: tests.length === total(lines, /^(?:\d+ \w+, )+(\d+) failures?/) &&
        !has(lines, / \d+ invalid/),
      stoppedEarly: errors.length > 0,
    };
  },
};

export const mixTools: Tool[] = [
  { commands: ["mix credo"], kind: "lint", settings: [{ file: /^\.credo\.exs$/ }] },
  {
    commands: ["mix compile"],
    kind: "build",
    fromCi: (calls) =>
      calls.flat().includes("--warnings-as-errors")
        ? { run: "mix compile --warnings-as-errors", lock: "mix" }
        : undefined,
  },
  {
    commands: ["mix format"],
    kind: "format",
    effect: "rewrites files",
    unless: ["--check-formatted"],
    harmlessWith: "--check-formatted",
  },
  { commands: ["mix deps.get", "mix local.hex", "mix local.rebar"], effect: "installs programs" },
];

export const samples = (): ToolSample[] => [{
  needs: { programs: ["mix"], replay: "mix" },
  files: {
    "mix.exs":
      'defmodule Sum.MixProject do\n  use Mix.Project\n  def project, do: [app: :sum, version: "0.1.0"]\nend\n',
    "test/test_helper.exs": "ExUnit.start()\n",
    ".gitignore": "_build\n",
  },
  check: ["test", "mix test"],
  source: {
    file: "test/sum_test.exs",
    start: "defmodule SumTest do\n  use ExUnit.Case\n",
    old: '  test "stale", do: assert(1 + 1 == 3)\nend\n',
    fresh: '  test "recent", do: assert(2 + 2 == 5)\n',
  },
  shows: /test\/sum_test\.exs:3 test recent \(SumTest\)\n[^]*left: {2}4\n +right: 5/,
  weakened: { "test/sum_test.exs": "" },
}];
