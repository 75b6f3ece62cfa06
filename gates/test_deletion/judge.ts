import { relative } from "@std/path";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { effectsOf } from "../../lib/shell/effects_of.ts";
import { realPath } from "../../lib/system/files.ts";
import { listed } from "../../lib/text/wording.ts";
import { type Fate, lostTests } from "./lost_tests.ts";
import { TestFinder } from "./test_finder.ts";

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
