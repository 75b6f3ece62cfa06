import { dirname, resolve } from "@std/path";
import { exists } from "../../system/files.ts";
import { holds, pathsUp } from "../../system/folder.ts";
import { searchPath, which } from "../../system/which.ts";
import { textOf } from "../../text/fields.ts";
import { hasFlag, parseOptions } from "../../text/parse_options.ts";
import { fileRequiring, pypi, PYTHON_TEST } from "../ecosystems/pypi.ts";
import { SLOW_SUITE } from "../hazards.ts";
import { python } from "../languages/python.ts";
import type { Detection, Package, Tool, ToolSample } from "../types.ts";
import { placesMatcher } from "./_focusing.ts";
import { firstTestIn, pythonSection } from "./_python.ts";
import { has, locate, matches, sections } from "./_reading.ts";
import { onlyFiles, pathsAmong } from "./_selecting.ts";
import { isSet, settingsFile, settingsIn } from "./_settings.ts";
import { withArgs } from "./launchers.ts";

const TOTALS = /^(?:=+ )?(\d+ [a-z].*) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/;
const FRAME = /^([^\s>].*?\.py):(\d+):(?: in \S+| \w+)?$/;
/** With `--tb=native`, a failure is printed as Python itself would. */
const NATIVE_FRAME = /^ {2}File "(.*)", line (\d+), in /;

export const pytest: Tool = {
  commands: ["pytest", "py.test"],
  kind: "test",
  settings: [{ file: /^\.?pytest\.(ini|toml)$/ }, pythonSection("pytest")],
  only: onlyFiles,
  onlyCases(tests, args, folder) {
    const { drop, add } = onlyFiles(tests, args, folder);
    // A file on the command line is run even where the settings would pass over it.
    const settings = [...settingsIn(folder, pytest).values()].join("\n");
    const [roots] = settings.match(/(?<=^testpaths *=\s*)(\[[^\]]*|.+(\n +.+)*)/m) ?? ["."];
    const places = drop.length ? ["."] : roots.match(/[\w./-]+/g) ?? [];
    const isCollected = (file: string) =>
      places.some((place) => holds(folder.at(place).path, folder.pathOf(file)));
    if (!add.every(isCollected) || /--(ignore|deselect)|norecursedirs/.test(settings)) return;
    const names = tests.map(({ name }) => name).join(" or ");
    return hasFlag(args, "-k") ? undefined : { drop, add: [...add, "-k", names] };
  },
  // A file that is named runs although the settings leave it out, so the others are ignored.
  async focus(args, folder) {
    const isInPlace = await placesMatcher(pathsAmong(args, folder));
    const measures = args.some((word) => word.startsWith("--cov")) ||
      isSet(folder, pytest, /--cov\b/);
    return {
      language: python,
      takes: (path) => PYTHON_TEST.test(path) && isInPlace(path),
      edit(chosen, others) {
        const needed = new Set(chosen.flatMap(pathsUp));
        const ignored = new Set(
          others.map((path) => pathsUp(path).findLast((above) => !needed.has(above))),
        );
        return {
          drop: [],
          add: [...measures ? ["--no-cov"] : [], ...[...ignored].map((path) => `--ignore=${path}`)],
        };
      },
    };
  },
  harmless: /^(-[qvxs]+|-r\w+|--tb=\w+|--no-header|--durations=\d+|--maxfail=\d+)$/,
  greenEnding:
    /^(=+ )?\d+ passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|subtests passed))* in .*\s*(?![^])/m,
  // One file that does not load would keep all the others from running.
  addedArgs: () => ["--continue-on-collection-errors"],
  avoiding(files) {
    const places = files.map((file) => file.endsWith("conftest.py") ? dirname(file) : file);
    const isApart = (place: string) => PYTHON_TEST.test(place) || SLOW_SUITE.test(place);
    return places.every(isApart) ? places.map((place) => `--ignore=${place}`) : undefined;
  },
  bails: ["-x"],
  detect: { in: pypi, check: detectPytest },
  fromCi(calls, folder) {
    const places = calls.map((args) => pathsAmong(args, folder));
    const quick = places.flat().filter((path) => !SLOW_SUITE.test(path));
    const paths = places.every(({ length }) => length) ? new Set(quick) : [];
    const choices = calls.length > 1
      ? []
      : parseOptions(calls[0], "-m --ignore --deselect -p -n -k -c -o -W -r").given
        .filter(({ name }) => /^(-m|--ignore|--deselect|--doctest-modules)$/.test(name))
        .flatMap(({ name, value }) => value === undefined ? name : [name, value]);
    return { run: withArgs("pytest", [...choices, ...paths]) };
  },
  foundNothing: /^(?:=+ )?(?:no tests ran|\d+ deselected)\b/m,
  read(lines) {
    const failures = sections(
      lines,
      /^=+ (?:FAILURES|ERRORS) =+$/,
      /^=+ .* =+$|^\d+ \w+.* in [\d.]+s/,
    )
      .flatMap((list) => sections(list.body, /^_+ (?!_ )(.+) _+$/, /^-+ (?:Captured|coverage)/))
      .map(({ head, body }) => {
        const frames = [...matches(body, FRAME), ...matches(body, NATIVE_FRAME)]
          .map(([, file, line]) => ({ file, line: Number(line) }));
        const errors = matches(body, /^E(?: {3}(.*))?$/).map(([, text = ""]) => text);
        const message = errors.length ? errors : afterNativeFrames(body);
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

function afterNativeFrames(body: string[]): string[] {
  const last = body.findLastIndex((line) => NATIVE_FRAME.test(line));
  return last < 0 ? body : body.slice(body.findIndex((line, at) => at > last && /^\S/.test(line)));
}

/** Only where there is a test to find, since pytest fails otherwise. */
function detectPytest({ place, programFolders = [] }: Package): Detection | undefined {
  const test = firstTestIn(place);
  const source = textOf(...place.lineage.flatMap((above) => [
    settingsFile(pytest, above),
    ...above.namesLike(/^conftest\.py$/),
    fileRequiring(above, "pytest"),
  ]));
  if (source) {
    return test || isSet(place, pytest, /python_files|--doctest/)
      ? { run: "pytest", source }
      : undefined;
  }
  if (!test || place.has("manage.py")) return undefined;
  const own = programFolders.map((path) => resolve(place.files.root, path));
  // A pytest from outside the project's environment would not see the project's packages.
  const folders = own.some((folder) => exists(folder)) ? own : searchPath();
  const isLikely = which("pytest", folders) || !/TestCase|^import unittest/m.test(place.read(test));
  return isLikely ? { run: "pytest", source: "its test files" } : undefined;
}

export const samples = (): ToolSample[] =>
  ["auto", "native"].map((style) => ({
    needs: { programs: ["pytest"] },
    files: { "requirements.txt": "pytest\n", "tox.ini": `[pytest]\naddopts = --tb=${style}\n` },
    check: ["test", "pytest"],
    source: {
      file: "test_sum.py",
      old: "def test_stale():\n    assert [object()] == [1]\n",
      fresh: "def test_recent():\n    assert 2 + 2 == 5\n",
    },
    shows: /test_sum\.py:2 test_recent: (AssertionError: )?assert \(2 \+ 2\) == 5/,
    weakened: { "setup.cfg": "[tool:pytest]\naddopts = --ignore test_sum.py\n" },
  }));
