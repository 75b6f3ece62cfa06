import { join } from "@std/path";
import { homeFolder } from "../../system/files.ts";
import { detected, type Ecosystem } from "./_ecosystem.ts";
import { wrapperCall } from "./_wrapper.ts";

const MANIFEST = /^(build|settings)\.gradle(\.kts)?$/;
const LINT_TASKS = {
  "com.diffplug.spotless": "spotlessCheck",
  "org.jlleitschuh.gradle.ktlint": "ktlintCheck",
  "io.gitlab.arturbosch.detekt": "detekt",
  "checkstyle": "checkstyleMain",
};

export const gradle: Ecosystem = {
  name: "gradle",
  manifest: MANIFEST,
  sources: /\.(java|kt|scala|groovy)$/,
  read(folder) {
    // A project with both builds has one set of tests.
    if (folder.has("pom.xml")) return [];
    const [file] = folder.namesLike(MANIFEST);
    const home = Deno.env.get("GRADLE_USER_HOME") || join(homeFolder(), ".gradle");
    const properties = "gradle/wrapper/gradle-wrapper.properties";
    const call = wrapperCall(folder, "gradlew", properties, join(home, "wrapper/dists")) ??
      "gradle";
    const plugins = folder.read(file).match(/^plugins\s*\{[^}]*/m)?.[0]
      .replace(/\/\/.*|.*apply.false.*/g, "") ?? "";
    const tasks = Object.entries(LINT_TASKS).filter(([plugin]) => plugins.includes(plugin))
      .map(([, task]) => task).join(" ");
    const shared = { lock: `gradle ${folder.path}` };
    const lint = tasks ? [detected(folder, "lint", `${call} ${tasks}`, file, shared)] : [];
    return [{
      ecosystem: gradle.name,
      folder: folder.path,
      checks: [detected(folder, "test", `${call} test`, file, shared), ...lint],
      absorbs: (below) => !below.has("gradlew"),
    }];
  },
};
