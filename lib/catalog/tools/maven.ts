import { basename } from "@std/path";
import { Folder } from "../../system/folder.ts";
import { maven, pomOf } from "../ecosystems/maven.ts";
import { isLibraryFrame } from "../languages/mod.ts";
import { isTestFile } from "../paths.ts";
import type { Detection, Tool, ToolSample } from "../types.ts";
import { JUNIT_TESTS, NO_JAVA, SKIPS_TESTS, sourceFinder, wrapperCall } from "./_jvm.ts";
import { diagnostic, has, locate, matches, sections, total } from "./_reading.ts";
import { addsNothing } from "./_selecting.ts";
import { linesLike } from "./_settings.ts";

const TEST =
  /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --| ) Time elapsed: .* <<< (?:FAILURE|ERROR)!$/;
const COMPILE_ERROR = /^\[ERROR\] (\S.*?):\[(\d+),\d+\] (.*)/;
const TOTALS = /^(?:\[ERROR\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+$/;
const LOG_LINE = /^\[(?:INFO|WARNING|ERROR)\]|^Results ?:|^Running /;
const FRAME = /^\tat ([\w.$]+)\.[^.(]+\((\w+\.\w+):(\d+)\)/;

const LINT_GOALS = {
  "maven-checkstyle-plugin": "checkstyle:check",
  "spotless-maven-plugin": "spotless:check",
};

/** Checkers of compiled code, which a build binds to a phase after the tests: prefix, goals. */
const LATE_GOALS = {
  "forbiddenapis": ["forbiddenapis", "check", "testCheck"],
  "maven-pmd-plugin": ["pmd", "check", "cpd-check"],
  "spotbugs-maven-plugin": ["spotbugs", "check"],
};

export const mvn: Tool = {
  commands: ["mvn", "mvnw", "mvnd"],
  kind: "test",
  buildsUnless: ["test", "verify"],
  fromCi: addsNothing,
  settings: [linesLike(/^pom\.xml$/, SKIPS_TESTS)],
  flags: { "rewrites files": ["spotless:apply"] },
  detect: { in: maven, check: ({ place }) => withGoals(place, ["test", ...lateGoalsIn(place)]) },
  cannotStart: [NO_JAVA, /Cannot access \S+ \S+ in offline mode|Could not transfer artifact \S+/],
  // Its progress, which differs with what is cached and with the number of files.
  noise: /^(?:\[INFO\](?!.*FAILURE)|Download(?:ing|ed) from \S+: |Progress \(\d+\): ).*/m,
  read(lines, { words, folder }) {
    const pathOf = sourceFinder(folder);
    const tests = sections(lines, TEST, LOG_LINE).map(({ head, body }) => {
      const frames = matches(body, FRAME).filter(([, owner]) => !isLibraryFrame(owner))
        .map(([, owner, file, line]) => ({ file: pathOf(file, owner), line: Number(line) }));
      const end = body.findLastIndex((line) => line.startsWith("\t"));
      const message = body.slice(0, end < 0 ? undefined : end)
        .filter((line) => !/^\t(?:at |\.\.\. \d+ more)/.test(line));
      const inTests = frames.filter(({ file }) => isTestFile(file));
      const test = inTests.length
        ? inTests.findLast(({ file }) => head[1].includes(basename(file).split(".")[0]))
        : classNamedIn(head[1], pathOf);
      return { name: head[1], message, ...locate(frames, test) };
    });
    // The closing message repeats the compiler's errors.
    const closing = lines.findIndex((line) => line.startsWith("[ERROR] Failed to execute goal"));
    const errors = sections(lines.slice(0, closing + 1), COMPILE_ERROR, LOG_LINE)
      .map(({ head: [, file, line, text], body }) =>
        diagnostic({ file, line: Number(line) }, "", [text, ...body])
      );
    return {
      failures: [...errors, ...tests],
      addsUp: tests.length === total(lines, TOTALS),
      // With --quiet, nothing says which modules were skipped.
      stoppedEarly: errors.length > 0 || words.some(isLaterGoal) ||
        has(lines, / -rf :/) && !has(lines, /Reactor Summary/) ||
        has(lines, /^\[INFO\] .* SKIPPED$|The forked VM terminated|^\[ERROR\] Crashed tests/),
    };
  },
};

export const mvnLint: Tool = {
  commands: ["mvn", "mvnw"].flatMap((mvn) =>
    Object.values(LINT_GOALS).map((goal) => `${mvn} ${goal}`)
  ),
  kind: "lint",
  detect: {
    in: maven,
    check({ place }) {
      const plugins = callablePluginsIn(place).join();
      const used = Object.entries(LINT_GOALS).filter(([plugin]) => plugins.includes(plugin));
      return used.length ? withGoals(place, used.map(([, goal]) => goal)) : undefined;
    },
  },
};

/** A goal on the command line would not get the settings that an execution of it has. */
function callablePluginsIn(folder: Folder): string[] {
  return pomOf(folder).replace(/<(pluginManagement|reporting|profiles)>.*?<\/\1>/gs, "")
    .split("<plugin>").filter((text) => !/<execution>.*<configuration>.*<\/execution>/s.test(text));
}

function lateGoalsIn(folder: Folder): string[] {
  const plugins = callablePluginsIn(folder);
  return Object.entries(LATE_GOALS).flatMap(([artifact, [prefix, ...goals]]) => {
    const plugin = plugins.find((text) => text.includes(`<artifactId>${artifact}<`));
    return goals.filter((goal) => plugin?.includes(`<goal>${goal}<`))
      .map((goal) => `${prefix}:${goal}`);
  });
}

/** For a trace that was cut before the test's own frame: `ex.ATest.adds`, or `adds(ex.ATest)`. */
function classNamedIn(name: string, pathOf: ReturnType<typeof sourceFinder>) {
  const [owner, simple] = name.match(/(?:[a-z]\w*\.)+([A-Z]\w*)/) ?? [];
  const paths = owner ? ["java", "kt"].map((ending) => pathOf(`${simple}.${ending}`, owner)) : [];
  const file = paths.find((path) => path.includes("/"));
  return file ? { file } : undefined;
}

/** A failing test hides what such a phase or goal would have found. */
function isLaterGoal(word: string): boolean {
  return ["verify", "package", "install", "deploy"].includes(word) || /^\w[\w.-]*:\w/.test(word);
}

function withGoals(folder: Folder, goals: string[]): Detection {
  const properties = ".mvn/wrapper/maven-wrapper.properties";
  const call = wrapperCall(folder, {
    script: "mvnw",
    properties,
    home: ["MAVEN_USER_HOME", ".m2"],
  });
  return {
    run: [call ?? "mvn", ...goals].join(" "),
    source: "pom.xml",
    lock: `maven ${folder.path}`,
  };
}

export function samples(): ToolSample[] {
  const pom = (properties = "") =>
    `<project><modelVersion>4.0.0</modelVersion>
<groupId>ex</groupId><artifactId>calc</artifactId><version>1</version>
<dependencies><dependency>
<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
</dependency></dependencies>${properties}
</project>`;
  return [{
    needs: { programs: ["mvn"], replay: "maven" },
    files: { "pom.xml": pom(), ".gitignore": "target\n" },
    check: ["test", "mvn test"],
    source: JUNIT_TESTS,
    shows: /src\/test\/java\/CalcTest\.java:3 CalcTest\.recent: .*expected:<5> but was:<4>/,
    weakened: { "pom.xml": pom("\n<properties><skipTests>true</skipTests></properties>") },
  }];
}
