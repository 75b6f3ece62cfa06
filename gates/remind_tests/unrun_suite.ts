import { relative } from "@std/path";
import { isCodeFile } from "../../lib/catalog/languages/mod.ts";
import { isTestFile } from "../../lib/catalog/paths.ts";
import { findChecks } from "../../lib/checks/find/find_checks.ts";
import { selectChecks } from "../../lib/checks/select/select_checks.ts";
import type { Config } from "../../lib/model/config.ts";
import type { FileEdit } from "../../lib/model/events.ts";
import type { HookContext } from "../../lib/model/gates.ts";
import { matchesAny } from "../../lib/text/matches_any.ts";

/** An edited source file and the tests for it, if the stop is not going to run any. */
export async function unrunSuite(
  { project, config }: HookContext,
  edits: FileEdit[],
  { paths, verifies }: { paths: string[]; verifies: boolean },
): Promise<{ file: string; command: string } | undefined> {
  const isSource = paths.length
    ? matchesAny(paths)
    : (p: string) => isCodeFile(p) && !isTestFile(p);
  const file = edits.map(({ path }) => relative(project.root, path)).find(isSource);
  if (!file) return undefined;
  async function suiteUnder(settings: Config) {
    const found = await findChecks(project, settings);
    const { selected } = await selectChecks(found, [{ path: file!, status: "modified" }]);
    return selected.find(({ kind }) => kind === "test");
  }

  const configured = await suiteUnder(config);
  if (configured && verifies) return undefined;
  const suite = configured ?? await suiteUnder({ ...config, checks: {} });
  // Naming paths asks for the reminder even where gate knows no suite.
  if (!suite) return paths.length ? { file, command: "the tests for it" } : undefined;
  return { file, command: `\`${suite.run}\`${suite.folder && ` in ${suite.folder}`}` };
}
