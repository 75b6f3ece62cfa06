import { dirname, join } from "@std/path";
import type { Failure } from "../../model/checks.ts";
import { Folder } from "../../system/folder.ts";
import { hasFlag } from "../../text/parse_options.ts";
import { goModules, modulePathOf } from "../ecosystems/go_modules.ts";
import type { ArgumentEdit, Tool, ToolSample } from "../types.ts";
import { diagnostic, has, matches, sections } from "./_reading.ts";
import { pathsAmong } from "./_selecting.ts";
import { launched } from "./launchers.ts";

const PACKAGE_RESULT = /^(FAIL|ok {2})\t(\S+)/;
const LOGGED = /^ +(\S+\.go):(\d+): ?(.*)/;
const UNLOADED = /^(?:expected |package |no required module|missing go\.sum|import |pattern )/;
const VERDICT = /^(?:FAIL$|panic: |fatal error: |coverage: |=== )/;
const PANIC = /^(?:panic|fatal error): /;

export const goTest: Tool = {
  commands: ["go test"],
  kind: "test",
  flags: { "rewrites files": ["-update"] },
  detect: overAllPackages("go test"),
  only(tests, args, folder) {
    const places = tests.map(({ file }) => `./${file.endsWith(".go") ? dirname(file) : file}`);
    const names = tests.map(({ name }) => name?.split("/")[0]);
    const filter = names.every(Boolean) ? ["-run", `^(${[...new Set(names)].join("|")})$`] : [];
    return { drop: pathsAmong(args, folder), add: [...new Set(places), ...filter] };
  },
  onlyCases: (tests, args, folder): ArgumentEdit | undefined =>
    hasFlag(args, "-run") ? undefined : goTest.only!(tests, args, folder),
  avoiding: (files, folder) =>
    files.every((file) => /testing\.Short\(\) \{\s*\w+\.Skip/.test(folder.read(file)))
      ? ["-short"]
      : undefined,
  foundNothing: /^no packages to (test|vet)$/m,
  cannotStart: [/^go: .*requires go >= .*GOTOOLCHAIN=.*/m],
  read(lines, { folder }) {
    const failures: Failure[][] = [];
    let start = 0;
    lines.forEach((line, end) => {
      const [, result, path] = line.match(PACKAGE_RESULT) ?? [];
      if (result === "FAIL" && !line.endsWith(" failed]")) {
        failures.push(
          failedTests(lines.slice(start, end), folderOf(path, folder), folder.absolute()),
        );
      }
      if (result) start = end + 1;
    });
    return {
      failures: failures.flat(),
      addsUp: failures.every(({ length }) => length > 0),
      stoppedEarly: has(lines, PANIC) || has(lines, /^FAIL\t.* failed\]$|^exit status (?!1$)/),
    };
  },
};

/** What the compiler and `go vet` print. Neither gives a total. */
export const goVet: Tool = {
  commands: ["go vet"],
  kind: "lint",
  isFallback: true,
  detect: overAllPackages("go vet"),
  read(lines) {
    const failures = sections(lines, /^(?:vet: )?(\S.*?\.go):(\d+):\d+: (.*)/, /^(?!\t)/)
      .map(({ head: [, file, line, text], body }) =>
        diagnostic({ file, line: Number(line) }, "", [text, ...body])
      );
    // Only the compiler puts a package's name above its errors without repeating it in brackets.
    const uncompiled = lines.some((line, index) =>
      /^vet: |^go: (?!downloading)/.test(line) ||
      /^# [^[]/.test(line) && !lines[index + 1]?.startsWith("# [")
    );
    const unloaded = failures.some(({ message }) => UNLOADED.test(message[0]));
    return { failures, addsUp: true, stoppedEarly: uncompiled || unloaded };
  },
};

export const goRun: Tool = {
  commands: ["go run"],
  // A version after the package makes Go fetch it.
  starts: (args, folder) =>
    args.some((word) => word.includes("@")) ? launched(["go", "install"], folder) : undefined,
};

function overAllPackages(command: string): Tool["detect"] {
  const detection = { run: `${command} ./...`, source: "go.mod", narrowed: `${command} {}` };
  return { in: goModules, check: () => detection };
}

function failedTests(lines: string[], packageFolder: string, folder: string): Failure[] {
  // With -v, what a test logs comes under its own heading, before the verdict.
  const heading = /^(?: *--- (FAIL|PASS|SKIP): (\S+) \(|=== (?:RUN|CONT|NAME) +(\S+))/;
  const byTest = Map.groupBy(sections(lines, heading, VERDICT), ({ head }) => head[2] ?? head[3]);
  const failed = [...byTest].filter(([, parts]) => parts.some(({ head }) => head[1] === "FAIL"));
  const parents = new Set(failed.map(([name]) => name.replace(/\/?[^/]*$/, "")));
  const tests = failed.flatMap(([name, parts]): Failure[] => {
    // What is not indented is other tests' output, except for an example's `got` and `want`.
    const body = parts.flatMap((part) => part.body)
      .filter((text) => text.startsWith(" ") || name.startsWith("Example"));
    if (!body.length && parents.has(name)) return [];
    const [, file = "", line] = matches(body, LOGGED)[0] ?? [];
    const message = body.filter((text) => !/^\s+(?:Error Trace:|\/\S+\.go:\d+$)/.test(text))
      .map((text) => text.match(LOGGED)?.[3] ?? text);
    return [{ name, message, file: join(packageFolder, file), line: Number(line) || undefined }];
  });
  const panic = lines.find((line) => PANIC.test(line));
  if (!panic) return tests;
  const frames = matches(lines, /^\t(\/.*\.go):(\d+)/)
    .filter(([, file]) => file.startsWith(`${folder}/`))
    .map(([, file, line]) => ({ file, line: Number(line) }));
  const last = tests.pop() ?? { name: "", file: packageFolder, message: [] };
  const test = frames.find(({ file }) => file.endsWith("_test.go"));
  const origin = frames[0] === test ? undefined : frames[0];
  return [...tests, { ...last, ...test, message: [...last.message, panic], origin }];
}

function folderOf(importPath: string, folder: Folder): string {
  const module = modulePathOf(folder);
  return module && importPath.startsWith(module)
    ? `.${importPath.slice(module.length)}`
    : importPath;
}

export function samples(): ToolSample[] {
  const files = { "go.mod": "module example.test/sum\n\ngo 1.21\n" };
  const shared = { needs: { programs: ["go"] }, files };
  return [{
    ...shared,
    check: ["test", "go test ./..."],
    source: {
      file: "sum/sum_test.go",
      start: 'package sum\nimport "testing"\n',
      old: 'func TestStale(t *testing.T) { t.Error("got 2") }\n',
      fresh: 'func TestRecent(t *testing.T) { t.Error("got 4") }\n',
    },
    shows: /sum\/sum_test\.go:3 TestRecent: got 4/,
    weakened: { "sum/sum_test.go": "package sum\n" },
  }, {
    ...shared,
    check: ["lint", "go vet ./..."],
    source: {
      file: "sum.go",
      start: "package sum\n",
      old: "func A(stale int) { stale = stale }\n",
      fresh: "func B(recent int) { recent = recent }\n",
    },
    shows: /sum\.go:2: self-assignment of recent/,
    weakened: { "sum.go": "//go:build ignore\n\npackage sum\n" },
  }];
}
