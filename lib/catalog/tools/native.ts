// Compilers, CMake and Meson.
import type { Failure } from "../../model/checks.ts";
import { Folder } from "../../system/folder.ts";
import { cmake, meson, SET_BUILD_FOLDER } from "../ecosystems/native.ts";
import type { Tool, ToolSample } from "../types.ts";
import { diagnostics, has, matches, type Section, sections, total } from "./_reading.ts";
import { addsNothing } from "./_selecting.ts";
import { linesLike } from "./_settings.ts";

/** What gcc, clang, javac, swiftc and zig print: `a.c:1:20: error: ‘x’ undeclared`. */
const ERROR =
  /^(?<file>\S.*?\.(?:[ch](?:[ch]|pp|xx)?|java|swift|zig)):(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<text>.*)/;
/** Where an assertion says that it stands, as `assert`, GoogleTest, Catch2 and doctest do. */
const ASSERTED_AT = /([^\s:(]+\.[ch](?:[ch]|pp|xx)?)[:(](\d+)\)?:? */;
const CTEST_FAILURE =
  /^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?!\*\*\*(?:Skipped|Not Run \(D))([\w ]*\*\*\*.*?) +[\d.]+ sec$/;
const MESON_FAILURE = /^ *\d+\/\d+ (.+?) +(?:FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS) +[\d.]+s *(.*)/;
/** An option that leaves the tests out until it is switched on. */
const TEST_OPTION =
  /^\s*option\s*\(\s*(\w*(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?)\s[^)]*\bOFF\s*\)/gim;

export const compilers: Tool = {
  commands: ["cc", "gcc", "g++", "clang", "clang++", "javac", "cmake --build", "meson compile"],
  kind: "build",
  fromCi: addsNothing,
  read: (lines, { folder }) => ({
    failures: diagnostics([...new Set(lines)], ERROR)
      .map((failure) => ({ ...failure, file: sourcePath(failure.file!, folder) })),
    addsUp: true,
    stoppedEarly: true,
  }),
};

export const ctest: Tool = {
  commands: ["ctest"],
  kind: "test",
  settings: [linesLike(/^CMakeLists\.txt$/, /add_test|enable_testing|DISABLED|WILL_FAIL/i)],
  bails: ["--stop-on-failure"],
  detect: {
    in: cmake,
    check({ place }) {
      const options = [...place.read("CMakeLists.txt").matchAll(TEST_OPTION)].map(([, name]) =>
        ` -D${name}=ON`
      );
      const run = `${SET_BUILD_FOLDER} cmake -B "$B"${options.join("")} && cmake --build "$B" && ` +
        'ctest --test-dir "$B" --output-on-failure';
      return { run, source: "CMakeLists.txt" };
    },
  },
  cannotStart: [
    /Could NOT find \w+|Could not find a package configuration file provided by "\w+"|No CMAKE_\w+_COMPILER could be found/,
  ],
  read(lines, { folder }) {
    const tests = sections(
      lines,
      CTEST_FAILURE,
      /^ +Start +\d+: |^ *\d+\/\d+ Test |^\d+% tests passed/,
    );
    return {
      failures: tests.flatMap((test) => failedCases(test, folder)),
      addsUp: tests.length === total(lines, /^\d+% tests passed, (\d+) tests? failed/),
    };
  },
};

export const mesonTest: Tool = {
  commands: ["meson test"],
  kind: "test",
  settings: [linesLike(/^meson\.build$/, /\btest\(|should_fail/)],
  detect: {
    in: meson,
    // A wrap would be downloaded into the project.
    check: () => ({
      run:
        `${SET_BUILD_FOLDER} meson setup --wrap-mode=nodownload "$B" && meson test -C "$B" --print-errorlogs`,
      source: "meson.build",
    }),
  },
  cannotStart: [
    /ERROR: (?:Dependency .* not found|Automatic wrap-based .* disabled|Unknown compiler)/,
  ],
  read(lines, { folder }) {
    const ran = lines.slice(0, Math.max(0, lines.indexOf("Summary of Failures:")));
    const tests = sections(ran, MESON_FAILURE, /^ *\d+\/\d+ |^―+$/);
    return {
      failures: tests.flatMap((test) => failedCases(test, folder)),
      addsUp: tests.length === total(lines, /^(?:Fail|Timeout|Unexpected Pass): +(\d+)/),
    };
  },
};

/** One test program's failures: each of its cases that GoogleTest names, or else the whole. */
function failedCases({ head: [, program, ending], body }: Section, folder: Folder): Failure[] {
  const cases = sections(body, /^\[ RUN {6}\] (.*)/, /^\[[-=]/)
    .filter((each) => !has(each.body, /^\[ +(OK|SKIPPED) \]/));
  const named = cases.map(({ head, body }) => ({ name: head[1], printed: body }));
  return (named.length ? named : [{ name: program, printed: [...body, ending] }]).map(
    ({ name, printed }) => {
      const [, file, line] = matches(printed, ASSERTED_AT)[0] ?? [];
      const message = printed.filter((text) =>
        !/^(\[ {2}FAILED|>>> |―|std(err|out):$|Randomness seeded)/.test(text)
      )
        .map((text) => text.replace(ASSERTED_AT, ""));
      return { name, message, ...file && { file: sourcePath(file, folder), line: Number(line) } };
    },
  );
}

/** Ninja gives paths from the build folder, so the project's part of one has to be looked for. */
function sourcePath(path: string, folder: Folder): string {
  const tails = path.split("/").map((_, index, names) => names.slice(index).join("/"));
  return path.startsWith("../") &&
      tails.find((tail) => !tail.startsWith("../") && folder.has(tail)) || path;
}

export function samples(): ToolSample[] {
  const program = "#include <assert.h>\n#include <string.h>\nint main(int count, char **words) {\n";
  const test = (name: string, fact: string) =>
    `  if (!strcmp(words[1], "${name}")) assert(${fact});\n`;
  const source = {
    file: "sum.c",
    start: program,
    old: `${test("stale", "1 + 1 == 3")}}\n`,
    fresh: test("recent", "2 + 2 == 5"),
  };
  const shows = /sum\.c:4 (sum:)?recent\n.*Assertion `2 \+ 2 == 5' failed/;
  const lists = "cmake_minimum_required(VERSION 3.20)\nproject(sum C)\nadd_executable(sum sum.c)\n";
  const build = "project('sum', 'c')\nsum = executable('sum', 'sum.c')\n";
  const each = (line: string) =>
    ["stale", "recent"].map((name) => line.replaceAll("%", name)).join("");
  return [{
    needs: { programs: ["cmake"], replay: "ctest" },
    files: {
      "CMakeLists.txt": `${lists}enable_testing()\n${each("add_test(NAME % COMMAND sum %)\n")}`,
    },
    check: [
      "test",
      `${SET_BUILD_FOLDER} cmake -B "$B" && cmake --build "$B" && ctest --test-dir "$B" --output-on-failure`,
    ],
    source,
    shows,
    weakened: { "CMakeLists.txt": lists },
  }, {
    needs: { programs: ["meson"], replay: "meson" },
    files: { "meson.build": build + each("test('%', sum, args: '%')\n") },
    check: [
      "test",
      `${SET_BUILD_FOLDER} meson setup --wrap-mode=nodownload "$B" && meson test -C "$B" --print-errorlogs`,
    ],
    source,
    shows,
    weakened: { "meson.build": build },
  }];
}
