// What Maven and Gradle have in common.
import { basename, join } from "@std/path";
import { homeFolder, listFolder } from "../../system/files.ts";
import { Folder } from "../../system/folder.ts";
import { isExecutable } from "../../system/which.ts";

export const SKIPS_TESTS =
  /skipTests|test\.skip|<skip>|[tT]estFailureIgnore|ignoreFailures|<exclude>|enabled *= *false/;
export const NO_JAVA = /^(?:Error: |ERROR: |The )JAVA_HOME .*not (?:set|defined).*/m;

export const JUNIT_TESTS = {
  file: "src/test/java/CalcTest.java",
  start: "import org.junit.*;\npublic class CalcTest {\n",
  old: "  @Test public void stale() { Assert.assertEquals(3, 1 + 1); }\n}\n",
  fresh: "  @Test public void recent() { Assert.assertEquals(5, 2 + 2); }\n",
};

const MAX_FOLDERS = 20_000;

/**
 * Gives the path from `folder` of a file that a stack trace names without one. Among namesakes, the
 * `owner` class's package decides.
 */
export function sourceFinder(folder: Folder): (file: string, owner: string) => string {
  let sources: Map<string, string[]> | undefined;
  const isEntered = ({ name, path }: Folder) =>
    /(^|\/)src\//.test(path) || !/^(\..*|target|build|node_modules)$/.test(name);
  return (file, owner) => {
    sources ??= Map.groupBy(
      [...folder.walk(MAX_FOLDERS, isEntered)].flatMap((below) =>
        below.namesLike(/\.(java|kt|groovy|scala)$/).map((name) =>
          join(below.pathFrom(folder), name)
        )
      ),
      (path) => basename(path),
    );
    const namesakes = sources.get(file) ?? [];
    const inPackage = [...owner.split(".").slice(0, -1), file].join("/");
    const [path, other] = namesakes.length > 1
      ? namesakes.filter((one) => one.endsWith(`/${inPackage}`))
      : namesakes;
    return path && !other ? path : file;
  };
}

interface Wrapper {
  script: string;
  /** The file that names its release. */
  properties: string;
  /** Where it keeps releases: a variable, and the folder in the home folder that is its default. */
  home: [variable: string, folder: string];
}

/** The call of a project's wrapper script, unless that would first download its release. */
export function wrapperCall(folder: Folder, { script, properties, home }: Wrapper) {
  if (!folder.has(script)) return undefined;
  const url = folder.read(properties).match(/^distributionUrl\s*=\s*(\S+)/m)?.[1];
  const release = url && basename(url).replace(/(-bin|-all)?\.(zip|tar\.gz)$/, "");
  const downloads = join(Deno.env.get(home[0]) || join(homeFolder(), home[1]), "wrapper/dists");
  const isAtHand = !release ||
    listFolder(downloads).some(({ name }) => name.replace(/-(bin|all)$/, "") === release);
  if (!isAtHand) return undefined;
  return isExecutable(folder.absolute(script)) ? `./${script}` : `sh ${script}`;
}
