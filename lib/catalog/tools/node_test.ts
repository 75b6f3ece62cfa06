import type { Failure } from "../../model/checks.ts";
import { javascript } from "../languages/javascript.ts";
import { isCodeFile } from "../languages/mod.ts";
import type { Report, Tool, ToolSample } from "../types.ts";
import { focusByFiles, placesOfRunner } from "./_focusing.ts";
import { scriptSample, testSource, thrown } from "./_javascript.ts";
import { has, isOwn, matches, placeOf, sections, total } from "./_reading.ts";
import { byName, onlyFiles } from "./_selecting.ts";

const COUNT = /^[#ℹ] (?:fail|cancelled) (\d+)$/;
const COVERAGE = /^[#ℹ] Error: [\d.]+% \w+ coverage does not meet/;
/** The files that node runs when it is given none. */
const FOUND = /((^|\/)test(-[^/]*|\/.*)?|[._-]test)\.[cm]?js$/;
const MAX_CRASH_LINES = 60;

export const nodeTest: Tool = {
  commands: ["node --test", "tsx --test"],
  kind: "test",
  language: javascript,
  flags: { "never ends": ["--watch-path", "--inspect-brk"] },
  only: onlyFiles,
  onlyCases: byName("--test-name-pattern"),
  async focus(args, folder) {
    const places = placesOfRunner(args, folder);
    // What node makes of a folder, and whether it finds TypeScript itself, depends on its version.
    if (!places || places.some((place) => folder.at(place).entries.size)) return undefined;
    return await focusByFiles({
      places,
      takes: places.length ? isCodeFile : (path) => FOUND.test(path),
    });
  },
  harmless: /^--test-reporter=(spec|tap)$/,
  greenEnding:
    /^[#ℹ] pass [1-9]\d*\n[#ℹ] fail 0\n[#ℹ] cancelled 0\n(?:[#ℹ] .*\n){2}[#ℹ] duration_ms .*\s*(?![^])/m,
  sweeps: true,
  read(lines) {
    const tap = readTap(lines);
    return tap.failures.length ? tap : readSpec(lines);
  },
};

/** Node 20 and 22 print this when there is no terminal. */
function readTap(lines: string[]): Report {
  const blocks = sections(lines, /^ *not ok \d+ - (.*)/, /^ *(?:# Subtest: |1\.\.\d+$)|^#/)
    .filter(({ head }) => !/ # TODO\b/.test(head[1]))
    .map(({ head, body }) => ({ name: head[1], field: fieldsOf(body) }))
    .filter(({ field }) => field("failureType").length);
  const failures = blocks.filter(({ field }) => field("failureType")[0] !== "subtestsFailed")
    .map(({ name, field }) => {
      const stack = field("stack").map((frame) => `at ${frame.trim()}`);
      const failure = thrown(name, stack, placeOf(field("location")[0]));
      const [first = "", ...rest] = field("error");
      const message = [[...field("name"), first].join(": "), ...rest];
      return { ...failure, message, detail: ["expected", "actual", "code"].flatMap(field) };
    });
  const tests = blocks.filter(({ field }) => field("type")[0] !== "suite");
  return withCrashes(lines, {
    failures,
    addsUp: tests.length === total(lines, COUNT) && !has(lines, COVERAGE),
    stoppedEarly: has(lines, /^ *failureType: '(?:hookFailed|cancelledByParent)'/),
  });
}

function readSpec(lines: string[]): Report {
  const failures = sections(lines, /^✖ failing tests:$/, /^(?!test at )[^\s✖⚠]/)
    .flatMap((list) => sections(list.body, /^test at (.+)/, /^ℹ /))
    .flatMap(({ head, body: [title = "", ...error] }) => {
      if (!title.startsWith("✖ ") || / # TODO\b/.test(title)) return [];
      return thrown(title.slice(2).replace(/ \([\d.]+ms\)$/, ""), error, placeOf(head[1]));
    });
  // The totals count a test whose subtest failed, and the list leaves it out.
  const parents = matches(lines, /^ *▶ /).length;
  const unlisted = total(lines, COUNT) - failures.length;
  return withCrashes(lines, {
    failures,
    addsUp: unlisted >= 0 && unlisted <= parents && !has(lines, COVERAGE),
    stoppedEarly: has(lines, /^ +'test did not finish before its parent/),
  });
}

/** The lines of each top-level value in a test's YAML block. */
function fieldsOf(block: string[]): (key: string) => string[] {
  const indent = Math.max(0, block[0]?.indexOf("---") ?? 0);
  const fields = sections(block.map((line) => line.slice(indent)), /^(\w+):(?: (.*))?$/, /^\.{3}$/);
  return (key) =>
    fields.filter(({ head }) => head[1] === key).flatMap(({ head: [, , value], body }) =>
      !value || value === "|-"
        ? body.map((line) => line.slice(2))
        : [value.replace(/^(['"`])(.*)\1$/, "$2")]
    );
}

/** A file that died is reported as a test of that name. Its error is in the output above. */
function withCrashes(lines: string[], report: Report): Report {
  const isCrash = ({ message }: Failure) => /^\s*'?test failed'?$/.test(message[0] ?? "");
  if (!report.failures.some(isCrash)) return report;
  const lastWords = new Map<string, string[]>();
  lines.forEach((line, index) => {
    const next = /^(?:# )?Node\.js v\d/.test(line) && lines[index + 1];
    const name = next && next.match(/^# Subtest: (.*)|^✖ (.*) \(/)?.slice(1).join("");
    if (name) lastWords.set(name, lines.slice(Math.max(0, index - MAX_CRASH_LINES), index));
  });
  const failures = report.failures.map((failure) => {
    const words = isCrash(failure) && lastWords.get(failure.name)?.map((l) => l.replace(/^# /, ""));
    const start = words ? words.findLastIndex((line) => /^\w*Error\b/.test(line)) : -1;
    if (!words || start < 0) return failure;
    const source = words.slice(Math.max(0, start - 4), start).map(placeOf).find(isOwn);
    const crash = thrown("failed to load", words.slice(start), { file: failure.file ?? "" });
    return { ...crash, origin: source ?? crash.origin };
  });
  return { failures, addsUp: report.addsUp && !failures.some(isCrash), stoppedEarly: true };
}

export const samples = (): ToolSample[] =>
  ["node --test", "node --test --test-reporter=tap"].map((command) => ({
    ...scriptSample("test", command, []),
    ...testSource('const assert = require("node:assert"); const { it } = require("node:test");'),
  }));
