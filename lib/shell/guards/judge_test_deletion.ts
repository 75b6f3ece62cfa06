import { relative } from "@std/path";
import { findProject } from "../../project/find_project.ts";
import { realPath } from "../../system/files.ts";
import type { Finding, HookContext } from "../../types.ts";
import { listed } from "../../wording.ts";
import { effectsOf } from "./_effects_of.ts";
import { type Fate, lostTests } from "./_lost_tests.ts";
import { TestFinder } from "./_test_finder.ts";

const PHRASES: Record<Fate, (tests: string) => string> = {
  delete: (tests) => `delete ${tests}`,
  empty: (tests) => `empty ${tests}`,
  move: (tests) => `move ${tests} out of the test suite`,
};

export async function judgeTestDeletion(
  { event, session }: HookContext<"before-tool">,
): Promise<Finding[]> {
  const effects = await effectsOf(event);
  if (!effects.length) return [];
  const cwd = realPath(event.cwd);
  const lost = await lostTests(effects, new TestFinder(findProject(session.launchFolder), cwd));
  if (!lost.size) return [];
  const losses = [...Map.groupBy(lost, ([, fate]) => fate)].map(([fate, tests]) => {
    const names = listed(tests.map(([path]) => relative(cwd, path)));
    return PHRASES[fate](`the test ${tests.length > 1 ? "files" : "file"} ${names}`);
  });
  return [{
    message: `This would ${losses.join(", and ")}. A failing test needs a fix. ` +
      "For an obsolete one, ask the user: removing it is their decision.",
  }];
}
