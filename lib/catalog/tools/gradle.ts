import { Folder } from "../../system/folder.ts";
import { gradle } from "../ecosystems/gradle.ts";
import type { Detection, Tool } from "../types.ts";
import { SKIPS_TESTS, wrapperCall } from "./_jvm.ts";
import { linesLike } from "./_settings.ts";

const LINT_TASKS = {
  "com.diffplug.spotless": "spotlessCheck",
  "org.jlleitschuh.gradle.ktlint": "ktlintCheck",
  "io.gitlab.arturbosch.detekt": "detekt",
  "checkstyle": "checkstyleMain",
};

export const gradleTest: Tool = {
  commands: ["gradle", "gradlew"],
  kind: "test",
  buildsUnless: ["test", "check"],
  settings: [linesLike(/^(build\.gradle(\.kts)?|gradle\.properties)$/, SKIPS_TESTS)],
  flags: { "rewrites files": ["spotlessApply"] },
  detect: { in: gradle, check: ({ place }) => withTasks(place, ["test"]) },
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
