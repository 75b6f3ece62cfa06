import { dartProgramOf, pub } from "../ecosystems/others.ts";
import type { Detection, Package, Tool, ToolSample } from "../types.ts";
import { readsLines } from "./_reading.ts";
import { onlyFiles } from "./_selecting.ts";

/** As in `  error - lib/a.dart:1:9 - A value can't be assigned. - invalid_assignment`. */
const FINDING =
  /^ *(?:error|warning|info) - (?<file>.+?):(?<line>\d+):\d+ - (?<text>.*) - (?<rule>\w+)$/;

export const dartAnalyze: Tool = {
  commands: ["dart analyze", "flutter analyze"],
  kind: "lint",
  settings: [{ file: /^analysis_options\.yaml$/ }],
  detect: { in: pub, check: (found) => withVerb(found, "analyze") },
  ...readsLines({ shape: FINDING, count: /^(\d+) issues? found\./ }),
};

export const dartTools: Tool[] = [{
  commands: ["dart test", "flutter test"],
  kind: "test",
  settings: [{ file: /^dart_test\.yaml$/ }],
  flags: { "rewrites files": ["--update-goldens"] },
  only: onlyFiles,
  cannotStart: [/^Got \w+ error trying to find package \w+/m],
  detect: {
    in: pub,
    check: (found) => found.place.has("test") ? withVerb(found, "test") : undefined,
  },
}, {
  commands: ["dart format"],
  kind: "format",
  effect: "rewrites files",
  unless: ["--output", "-o"],
}, {
  commands: ["dart pub", "flutter pub"],
  effect: "installs programs",
}];

function withVerb({ place }: Package, verb: string): Detection {
  const run = dartProgramOf(place) === "flutter" ? `flutter ${verb} --no-pub` : `dart ${verb}`;
  return { run, source: "pubspec.yaml" };
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["dart"], replay: "dart_analyze" },
  files: { "pubspec.yaml": "name: sum\nenvironment:\n  sdk: ^3.0.0\n" },
  check: ["lint", "dart analyze"],
  source: { file: "lib/sum.dart", old: 'int stale = "a";\n', fresh: "String recent = 1;\n" },
  shows: /lib\/sum\.dart:1 invalid_assignment: A value of type 'int'/,
  weakened: { "analysis_options.yaml": "analyzer:\n  exclude: [lib/**]\n" },
}];
