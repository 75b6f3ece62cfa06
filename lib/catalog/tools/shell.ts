import { shellQuote } from "../../text/shell_quote.ts";
import { batsFolderIn, shellScripts } from "../ecosystems/others.ts";
import { isSourceFolder, isTestFile } from "../paths.ts";
import type { Tool, ToolSample } from "../types.ts";
import { diagnostic, diagnostics, has, locate, matches, sections, total } from "./_reading.ts";
import { onlyFiles } from "./_selecting.ts";

const FINDING = /^\s*\^[-^]* (SC\d+)(?: \(\w+\))?: (.*)/;
/** What `--format=gcc` prints. */
const ON_ONE_LINE = /^(?<file>\S.*?):(?<line>\d+):\d+: \w+: (?<text>.*) \[(?<rule>SC\d+)\]$/;
const FRAME = /^# [( ](?:from function .* )?in (?:test )?file (.+), line (\d+)[,)]$/;
const MAX_FOLDERS = 300;

export const shellcheck: Tool = {
  commands: ["shellcheck"],
  kind: "lint",
  settings: [{ file: /^\.shellcheckrc$/ }],
  detect: {
    in: shellScripts,
    check({ place }) {
      if (!place.has(".shellcheckrc")) return undefined;
      const globs = [...place.walk(MAX_FOLDERS, isSourceFolder)]
        .filter((folder) =>
          !isTestFile(`${folder.path}/`) && folder.namesLike(/^[^.].*\.sh$/).length
        )
        .map((folder) => `${shellQuote(folder.pathFrom(place) || ".")}/*.sh`);
      return globs.length
        ? { run: `shellcheck ${globs.join(" ")}`, source: ".shellcheckrc" }
        : undefined;
    },
  },
  read(lines) {
    const drawn = sections(lines, /^In (.+) line (\d+):$/, /^$/).flatMap((
      { head: [, file, line], body },
    ) =>
      matches(body, FINDING).map(([, rule, text]) =>
        diagnostic({ file, line: Number(line) }, rule, [text])
      )
    );
    return {
      failures: [...drawn, ...diagnostics(lines, ON_ONE_LINE)],
      addsUp: !has(lines, /: openBinaryFile: /),
      stoppedEarly: has(lines, /\bSC107[23]\b/),
    };
  },
};

export const bats: Tool = {
  commands: ["bats"],
  kind: "test",
  only: onlyFiles,
  detect: {
    in: shellScripts,
    check({ place }) {
      const tests = batsFolderIn(place);
      return tests ? { run: `bats ${tests}`, source: "its test files" } : undefined;
    },
  },
  read(lines) {
    const failed = sections(lines, /^not ok \d+ (.*?)(?: in \d+ms)?$/, /^(?!#)/);
    const failures = failed.filter(({ body }) => has(body, FRAME)).map(({ head, body }) => ({
      name: head[1],
      message: body.filter((line) => !FRAME.test(line)).map((line) => line.slice(2)),
      ...locate(matches(body, FRAME).map(([, file, line]) => ({ file, line: Number(line) }))),
    }));
    return {
      failures,
      addsUp: failures.length === failed.length,
      stoppedEarly: matches(lines, /^(not )?ok \d/).length !== total(lines, /^1\.\.(\d+)$/),
    };
  },
};

export const samples = (): ToolSample[] => [{
  needs: { programs: ["shellcheck"] },
  files: { ".shellcheckrc": "" },
  check: ["lint", "shellcheck ./*.sh"],
  source: { file: "main.sh", start: "#!/bin/sh\n", old: "stale=1\n", fresh: "recent=1\n" },
  shows: /main\.sh:2 SC2034: recent appears unused/,
  weakened: { ".shellcheckrc": "disable=SC2034\n" },
}, {
  needs: { programs: ["bats"], replay: "bats" },
  files: {},
  check: ["test", "bats test"],
  source: {
    file: "test/sum.bats",
    old: '@test "stale" { [ 2 = 3 ]; }\n',
    fresh: '@test "recent" { [ 4 = 5 ]; }\n',
  },
  shows: /test\/sum\.bats:1 recent: .*\[ 4 = 5 \]/,
  weakened: { "test/sum.bats": "" },
}];
