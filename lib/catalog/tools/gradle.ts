import { Folder } from "../../system/folder.ts";
import { gradle } from "../ecosystems/gradle.ts";
import type { Detection, Tool, ToolSample } from "../types.ts";
import { JUNIT_TESTS, SKIPS_TESTS, sourceFinder, wrapperCall } from "./_jvm.ts";
import { matches, placeOf, sections, total } from "./_reading.ts";
import { addsNothing } from "./_selecting.ts";
import { linesLike } from "./_settings.ts";

const THROWN_AT = / at (\w+\.\w+:\d+)$/;
const TOTALS = /^\d+ tests? completed, (\d+) failed/;

const LINT_TASKS = {
  spotless: "spotlessCheck",
  ktlint: "ktlintCheck",
  detekt: "detekt",
  checkstyle: "checkstyleMain",
};

export const gradleTest: Tool = {
  commands: ["gradle", "gradlew"],
  kind: "test",
  buildsUnless: ["test", "check"],
  fromCi: addsNothing,
  settings: [linesLike(/^(build\.gradle(\.kts)?|gradle\.properties)$/, SKIPS_TESTS)],
  flags: { "rewrites files": ["spotlessApply"] },
  detect: { in: gradle, check: ({ place }) => withTasks(place, ["test"]) },
  // Gradle stops at the first project whose tests fail, which would hide those after it.
  addedArgs: (args) => args.includes("--continue") ? [] : ["--continue"],
  cannotStart: [/^ +> Could not (?:GET|HEAD) .*/m, /Cannot find a Java installation .*/],
  read(lines, { folder }) {
    const pathOf = sourceFinder(folder);
    const failures = sections(lines, /^([^\s>].* > .*) FAILED$/, /^$/).map(({ head, body }) => {
      const place = placeOf(matches(body, THROWN_AT)[0]?.[1]);
      if (place?.file) place.file = pathOf(place.file, head[1].split(" ")[0]);
      const message = body.filter((line) => !/^ +at /.test(line));
      return { ...place, name: head[1], message: message.map((l) => l.replace(THROWN_AT, "")) };
    });
    const failedTasks = matches(lines, /^> Task \S+ FAILED$/).length;
    return {
      failures,
      addsUp: failures.length === total(lines, TOTALS) &&
        failedTasks <= matches(lines, TOTALS).length,
    };
  },
};

export const gradleLint: Tool = {
  commands: ["gradle", "gradlew"].flatMap((call) =>
    Object.values(LINT_TASKS).map((task) => `${call} ${task}`)
  ),
  kind: "lint",
  detect: {
    in: gradle,
    check({ place }) {
      const [file] = place.namesLike(gradle.manifests);
      const plugins = place.read(file).match(/^plugins\s*\{[^}]*/m)?.[0]
        .replace(/\/\/.*|.*apply.false.*/g, "") ?? "";
      const used = Object.entries(LINT_TASKS).filter(([plugin]) => plugins.includes(plugin));
      return used.length ? withTasks(place, used.map(([, task]) => task)) : undefined;
    },
  },
};

function withTasks(folder: Folder, tasks: string[]): Detection {
  const properties = "gradle/wrapper/gradle-wrapper.properties";
  const call = wrapperCall(folder, {
    script: "gradlew",
    properties,
    home: ["GRADLE_USER_HOME", ".gradle"],
  });
  const [source] = folder.namesLike(gradle.manifests);
  return { run: [call ?? "gradle", ...tasks].join(" "), source, lock: `gradle ${folder.path}` };
}

export function samples(): ToolSample[] {
  const build = 'plugins { id "java" }\nrepositories { mavenCentral() }\n' +
    'dependencies { testImplementation "junit:junit:4.13.2" }\n';
  return [{
    needs: { programs: ["gradle"], replay: "gradle" },
    files: {
      "build.gradle": build,
      "gradle.properties": "org.gradle.daemon=false\n",
      ".gitignore": "build\n.gradle\n",
    },
    check: ["test", "gradle test"],
    source: JUNIT_TESTS,
    shows: /src\/test\/java\/CalcTest\.java:3 CalcTest > recent: java\.lang\.AssertionError/,
    weakened: { "build.gradle": `${build}test { ignoreFailures = true }\n` },
  }];
}
