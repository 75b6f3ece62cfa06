import { join } from "@std/path";
import { homeFolder } from "../../system/files.ts";
import { detected, type Ecosystem } from "./_ecosystem.ts";
import { wrapperCall } from "./_wrapper.ts";

const MANIFEST = "pom.xml";
const LINT_GOALS = {
  "maven-checkstyle-plugin": "checkstyle:check",
  "spotless-maven-plugin": "spotless:check",
};

export const maven: Ecosystem = {
  name: "maven",
  manifest: /^pom\.xml$/,
  sources: /\.(java|kt|scala|groovy)$/,
  read(folder) {
    const manifest = folder.read(MANIFEST).replace(/<!--.*?-->/gs, "");
    const home = Deno.env.get("MAVEN_USER_HOME") || join(homeFolder(), ".m2");
    const properties = ".mvn/wrapper/maven-wrapper.properties";
    const mvn = wrapperCall(folder, "mvnw", properties, join(home, "wrapper/dists")) ?? "mvn";
    const built = manifest.replace(/<(pluginManagement|reporting|profiles)>.*?<\/\1>/gs, "");
    const goals = Object.entries(LINT_GOALS).filter(([plugin]) => built.includes(plugin))
      .map(([, goal]) => goal).join(" ");
    const shared = { lock: `maven ${folder.path}` };
    const lint = goals ? [detected(folder, "lint", `${mvn} ${goals}`, MANIFEST, shared)] : [];
    return [{
      ecosystem: maven.name,
      folder: folder.path,
      name: manifest.replace(/<parent>.*?<\/parent>/s, "").match(/<artifactId>([^<]+)/)?.[1],
      needs: manifest.match(/(?<=<artifactId>)[^<]+/g) ?? [],
      checks: [detected(folder, "test", `${mvn} test`, MANIFEST, shared), ...lint],
      absorbs: () => manifest.includes("<module>"),
    }];
  },
};
